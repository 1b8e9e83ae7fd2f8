//! The playground's index of a wiki's formulas and tables, as `playground-names.js` reads it.

use serde::Serialize;

use super::{DataFile, Publisher, json};
use crate::browser::bundle::BundledTable;
use crate::formula::syntax::without_comments;
use crate::formula::{Definition, Program, Table, builtin_signatures, identifier};
use crate::wiki::columns::columns_of;
use crate::wiki::{Exposure, Publication};

/// More than this of names is cut into files of about this size, in the order of the names.
const PART_BYTES: usize = 64_000;
const LONGEST_DOC: usize = 100;

enum Named<'a> {
    Formula(&'a Definition, Exposure),
    Table(&'a Table, Vec<usize>),
}

#[derive(Serialize)]
struct WikiName<'a> {
    name: &'a str,
    game: &'a str,
    #[serde(flatten)]
    meaning: Meaning<'a>,
}

#[derive(Serialize)]
#[serde(untagged)]
enum Meaning<'a> {
    /// A constant has no `parameters`.
    Formula {
        text: String,
        parameters: Option<String>,
        doc: String,
        needs: Vec<(String, &'a str)>,
    },
    Table {
        table: BundledTable,
    },
}

/// The JSON of the index, and the files that it names.
pub(super) fn index(publisher: &Publisher, publication: &Publication) -> (String, Vec<DataFile>) {
    let program = publisher.tables.program;
    let formulas = publication.formulas.iter().map(|(&formula, &exposure)| {
        let definition = program.definition(formula);
        (definition.name.clone(), &*definition.game, Named::Formula(definition, exposure))
    });
    let tables = program.tables().iter().filter_map(|table| {
        let columns = Some(columns_of(&publication.columns, table.id)).filter(|columns| !columns.is_empty())?;
        Some((identifier(&table.name), &*table.game, Named::Table(table, columns)))
    });
    let mut entries: Vec<_> = formulas.chain(tables).collect();
    let key = |name: &str, game: &str| format!("{} {game}", name.to_lowercase());
    // As JavaScript compares them.
    entries.sort_by_cached_key(|(name, game, _)| key(name, game).encode_utf16().collect::<Vec<_>>());

    let mut parts: Vec<(String, String)> = Vec::new();
    for (name, game, named) in entries {
        let meaning = match named {
            Named::Formula(definition, exposure) => formula(program, definition, exposure),
            Named::Table(table, columns) => Meaning::Table { table: publisher.whole(table, &columns) },
        };
        let json = json(&WikiName { name: &name, game, meaning });
        match parts.last_mut().filter(|(_, part)| part.len() < PART_BYTES) {
            Some((_, part)) => part.extend([",", &json]),
            None => parts.push((key(&name, game), json)),
        }
    }
    let inline = if parts.len() == 1 { parts.remove(0).1 } else { String::new() };
    let (firsts, files): (Vec<_>, Vec<_>) =
        parts.into_iter().map(|(first, part)| (first, DataFile::new(format!("[{part}]")))).unzip();
    let listed: Vec<_> = firsts.iter().zip(files.iter().map(|file| &file.name)).collect();
    let builtins: Vec<_> = builtin_signatures().collect();
    let [bundle, builtins, listed] = [json(&publisher.settings()), json(&builtins), json(&listed)];
    (format!("{{\"bundle\":{bundle},\"builtins\":{builtins},\"parts\":{listed},\"names\":[{inline}]}}"), files)
}

fn formula<'a>(program: &'a Program, definition: &'a Definition, exposure: Exposure) -> Meaning<'a> {
    let calls = definition.uses.calls.iter().map(|&(_, id)| program.definition(id));
    let tables = definition.uses.tables.iter().map(|&place| &program.tables()[place]);
    let mut needs: Vec<_> = calls.map(|callee| (callee.name.clone(), &*callee.game)).collect();
    needs.extend(tables.map(|table| (identifier(&table.name), &*table.game)));
    needs.sort();
    needs.dedup();
    let parameters: Vec<&str> = definition.parameters.iter().map(|parameter| &*parameter.name).collect();
    let doc = definition.doc.chars().take(if exposure == Exposure::Shown { LONGEST_DOC } else { 0 }).collect();
    let parameters = (!definition.is_constant).then(|| parameters.join(", "));
    Meaning::Formula { text: without_comments(&definition.text), parameters, doc, needs }
}
