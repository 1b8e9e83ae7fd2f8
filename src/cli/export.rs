//! `sourcedive export`: a list of records, for a spreadsheet or another program.

use super::eval::WikiChoice;
use super::{Console, Failure, Outcome};
use crate::formula::Value;
use crate::site::Records;

/// Print a list of records as JSON or CSV
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  sourcedive export 'ivan.monsters' --format csv
  sourcedive export '[{sides = n, mean = mean(dice(2, n))} for n in 2..12]'")]
pub(super) struct Args {
    /// An expression that gives a list of records, or a data table
    #[arg(value_name = "EXPR", allow_hyphen_values = true)]
    expression: String,
    #[command(flatten)]
    within: WikiChoice,
    /// How the records are written
    #[arg(long, value_enum, default_value = "json")]
    format: Format,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum Format {
    Json,
    Csv,
}

pub(super) fn run(args: Args, console: &Console) -> Outcome {
    let records = Records::of(args.within.open()?.as_ref(), &args.expression, args.within.in_version.as_deref())?;
    match args.format {
        Format::Json => {
            let lines = records.rows.iter().map(|row| Ok(format!("\n{}", json(row, &records)?)));
            console.print_json(&format!("[{}\n]\n", lines.collect::<Result<Vec<_>, Failure>>()?.join(",")))
        }
        Format::Csv => console.print(&csv(&records)?),
    }
}

/// A fraction is the nearest double, and a blank is `null`.
fn json(value: &Value, records: &Records) -> Result<String, Failure> {
    let joined =
        |items: Vec<Result<String, Failure>>| Ok::<_, Failure>(Result::<Vec<_>, _>::from_iter(items)?.join(","));
    let array = |items: &[Value]| Ok(format!("[{}]", joined(items.iter().map(|it| json(it, records)).collect())?));
    match value {
        Value::Label(_) if value.is_blank() => Ok("null".to_owned()),
        Value::Label(_) => Ok(serde_json::Value::from(value.to_string()).to_string()),
        Value::List(list) => array(list.items()),
        Value::Table(table) => array(table.rows()),
        Value::Record(_) => {
            let field = |(name, value)| Ok(format!("{}:{}", serde_json::Value::from(name), json(value, records)?));
            Ok(format!("{{{}}}", joined(records.fields(value).into_iter().map(field).collect())?))
        }
        Value::Bool(_) | Value::Int(_) | Value::Float(_) | Value::Double(_) => Ok(value.to_string()),
        Value::Ratio(_) | Value::Chance(_) => match value.to_f64().filter(|number| number.is_finite()) {
            Some(_) if value.int().is_some() => Ok(value.to_string()),
            Some(number) => Ok(Value::Double(number).to_string()),
            None => Err(Failure::new("a number is too large to export").help("export its `log`, or a share of it")),
        },
    }
}

/// The columns are the fields of all records. One that a record lacks is blank.
fn csv(records: &Records) -> Result<String, Failure> {
    let (rows, mut columns) = (Vec::from_iter(records.rows.iter().map(|row| records.fields(row))), Vec::new());
    for &(name, _) in rows.iter().flatten() {
        columns.extend((!columns.contains(&name)).then_some(name));
    }
    let mut text = Vec::from_iter(columns.iter().map(|name| text_cell(name))).join(",");
    for row in &rows {
        let cell = |column: &&str| match row.iter().find(|(name, _)| name == column).map(|(_, value)| *value) {
            None => Ok(String::new()),
            Some(label @ Value::Label(_)) => Ok(text_cell(&label.to_string())),
            Some(value) if value.is_plain() => json(value, records),
            Some(value) => {
                Err(Failure::new(format!("the field `{column}` is {}, which no cell can hold", value.kind()))
                    .help("give each of its parts a field of its own, or use `--format json`"))
            }
        };
        let line = columns.iter().map(cell).collect::<Result<Vec<_>, _>>()?.join(",");
        // Readers skip a line with nothing on it.
        text.extend(["\n", if line.is_empty() { "\"\"" } else { &line }]);
    }
    Ok(if rows.is_empty() { text } else { text + "\n" })
}

/// Text that is not plain words gets quotes, which tell `"007"` from a number. A spreadsheet would still run `=1+1` as
/// a formula, so such text gets an apostrophe before it too.
fn text_cell(text: &str) -> String {
    let is_words = text.starts_with(char::is_alphabetic)
        && !text.ends_with(' ')
        && text.chars().all(|letter| letter.is_alphanumeric() || " _-.'".contains(letter))
        && !["true", "false"].iter().any(|word| text.eq_ignore_ascii_case(word));
    if is_words || text.is_empty() {
        return text.to_owned();
    }
    let is_formula =
        text.trim_start().starts_with(['=', '+', '-', '@', '＝', '＋', '－', '＠']) || text.starts_with(['\t', '\r']);
    format!("\"{}{}\"", if is_formula { "'" } else { "" }, text.replace('"', "\"\""))
}
