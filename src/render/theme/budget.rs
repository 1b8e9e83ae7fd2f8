//! The limit on what a wiki's own templates may do. [`super::counted`] makes them call the filters here.

use std::cell::Cell;
use std::sync::OnceLock;
use std::sync::atomic::{AtomicUsize, Ordering};

use tera::{Context, Error, Kwargs, State, Tera, TeraResult, Value};

use super::counted;
use crate::diagnostic::{Diagnostic, FileId, Span};

/// For one page or one widget. A step is a turn of a loop, or a kilobyte copied.
const MOST_STEPS: usize = 2_000_000;
const MOST_BYTES: usize = 100_000_000;
/// Of one text or list. Every thread may hold a few.
const LARGEST_VALUE: usize = 20_000_000;
/// Many pages that each stay just below the limit must not take hours, so what they do beyond this
/// share of it is added up, and the sum has a limit too.
const FREE_SHARE: usize = 20;
const LIMITS_PER_SITE: usize = 5;

/// For an include or a component.
const STEPS_PER_CALL: usize = 4;
const COPIED_PER_STEP: usize = 1024;
/// A filter looks at each byte, which takes longer than to copy it.
const FILTERED_PER_STEP: usize = 128;

#[derive(Clone, Copy, Default)]
struct Spent {
    steps: usize,
    bytes: usize,
    /// The number of the last tag of the wiki's own that did work.
    at: usize,
}

thread_local! {
    /// Tera gives a filter no way to tell which rendering called it, but a rendering stays on its thread.
    static SPENT: Cell<Spent> = Cell::default();
}

/// The theme's templates, in a form that counts its work.
pub(super) struct Budgeted {
    tera: Tera,
    /// By number. The first stands for every tag of a built-in template.
    places: Vec<Span>,
    site_steps: AtomicUsize,
    site_bytes: AtomicUsize,
    /// Once one page has met the limit, the others need not run into it too.
    stopped: OnceLock<Diagnostic>,
}

impl Budgeted {
    /// Takes each template's name, source and, if it is the wiki's own, file. Gives `None` where the
    /// wiki's own cannot multiply the work of the built-in ones.
    pub(super) fn new<'a>(
        templates: impl Iterator<Item = (&'a str, &'a str, Option<FileId>)>,
        globals: Context,
    ) -> Option<Self> {
        let (own, built_in): (Vec<_>, Vec<_>) = templates.partition(|(.., file)| file.is_some());
        let mut places = vec![Span::new(own.first()?.2?, 0..0)];
        let mut rewrite = |(name, source, file): (&'a str, &str, Option<FileId>)| {
            let place = |bytes| {
                let Some(file) = file else { return 0 };
                places.push(Span::new(file, bytes));
                places.len() - 1
            };
            (name, counted::rewrite(source, place))
        };
        let mut rewritten: Vec<_> = own.into_iter().map(&mut rewrite).collect();
        if !rewritten.iter().any(|(_, counted)| counted.can_grow) {
            return None;
        }
        rewritten.extend(built_in.into_iter().map(rewrite));
        let mut tera = Tera::new();
        *tera.global_context() = globals;
        register_filters(&mut tera);
        // The added brackets can take a template past Tera's limit on nesting. It must still build.
        tera.add_raw_templates(rewritten.into_iter().map(|(name, counted)| (name, counted.source))).ok()?;
        Some(Self { tera, places, site_steps: 0.into(), site_bytes: 0.into(), stopped: OnceLock::new() })
    }

    /// Gives `None` for any other mistake than too much work, since only the template as it was written
    /// can say where that is.
    pub(super) fn render(&self, template: &str, context: &Context) -> Result<Option<String>, Diagnostic> {
        if let Some(diagnostic) = self.stopped.get() {
            return Err(diagnostic.clone());
        }
        SPENT.take();
        let text = self.tera.render(template, context).ok();
        let Spent { steps, bytes, at } = SPENT.take();
        let exceeds_site = |total: &AtomicUsize, spent: usize, most: usize| {
            let excess = spent.saturating_sub(most / FREE_SHARE);
            excess > 0 && total.fetch_add(excess, Ordering::Relaxed) + excess > most * LIMITS_PER_SITE
        };
        let message = if steps > MOST_STEPS {
            format!("this template takes more than {MOST_STEPS} steps for one page")
        } else if bytes == usize::MAX {
            format!("this template makes a text or list of more than {} MB", LARGEST_VALUE / 1_000_000)
        } else if bytes > MOST_BYTES {
            format!("this template makes more than {} MB of text and lists for one page", MOST_BYTES / 1_000_000)
        } else if exceeds_site(&self.site_steps, steps, MOST_STEPS) || exceeds_site(&self.site_bytes, bytes, MOST_BYTES)
        {
            "this template does too much work over all the pages that use it".to_owned()
        } else {
            return Ok(text);
        };
        let diagnostic = Diagnostic::error(self.places[at], message)
            .help("loops inside loops multiply, and so do includes and components: make them shorter or fewer");
        Err(self.stopped.get_or_init(|| diagnostic).clone())
    }
}

fn register_filters(tera: &mut Tera) {
    /// The steps and the bytes that a value costs, given the bytes of plain text that go with it.
    type Cost = fn(&Value, usize) -> (usize, usize);
    let costs: [(&str, Cost); 5] = [
        ("_step", |_, text| (STEPS_PER_CALL, text)),
        ("_loop", |list, text| list.len().map_or((0, 0), |turns| (turns, turns.saturating_mul(text)))),
        ("_write", |value, text| (0, text + written_size(value))),
        ("_keep", |value, _| (0, own_size(value))),
        ("_copy", |value, _| (own_size(value) / COPIED_PER_STEP, too_large(own_size(value)))),
    ];
    for (name, cost) in costs {
        tera.register_filter(name, move |value: &Value, arguments: Kwargs, _: &State| -> TeraResult<Value> {
            let (steps, bytes) = cost(value, arguments.must_get("bytes")?);
            spend(&arguments, steps, bytes)?;
            Ok(value.clone())
        });
    }
    tera.register_filter("_filter", |value: &Value, arguments: Kwargs, state: &State| -> TeraResult<Value> {
        let name: &str = arguments.must_get("filter")?;
        let size = written_size(value).saturating_add(growth(name, value, &arguments));
        spend(&arguments, size / FILTERED_PER_STEP, too_large(size))?;
        state.call_filter(name, value, arguments.clone())
    });
}

fn spend(arguments: &Kwargs, steps: usize, bytes: usize) -> TeraResult<()> {
    let (before, at) = (SPENT.get(), arguments.must_get("at")?);
    let spent = Spent {
        steps: before.steps.saturating_add(steps),
        bytes: before.bytes.saturating_add(bytes),
        at: if at == 0 { before.at } else { at },
    };
    SPENT.set(spent);
    if spent.steps > MOST_STEPS || spent.bytes > MOST_BYTES { Err(Error::message("over the limit")) } else { Ok(()) }
}

/// A value that is soon dropped takes no room, unless it is too large by itself. That takes all there is.
fn too_large(size: usize) -> usize {
    if size > LARGEST_VALUE { usize::MAX } else { 0 }
}

/// At most how many bytes a filter adds, for those that can multiply their input.
fn growth(filter: &str, value: &Value, arguments: &Kwargs) -> usize {
    let text = value.as_str().unwrap_or_default();
    let argument = |name| arguments.get::<&str>(name).ok().flatten().unwrap_or_default();
    let (times, bytes) = match filter {
        "replace" => (text.matches(argument("from")).count(), argument("to").len()),
        "split" => (text.matches(argument("pat")).count(), size_of::<Value>()),
        "join" => (value.len().unwrap_or_default(), argument("sep").len()),
        "indent" => (text.lines().count(), arguments.get("width").ok().flatten().unwrap_or_default()),
        _ => (0, 0),
    };
    times.saturating_mul(bytes)
}

/// The bytes of a text, or of a list without what its items point to.
fn own_size(value: &Value) -> usize {
    value.as_str().map_or_else(|| value.len().unwrap_or_default() * size_of::<Value>(), str::len)
}

/// About the bytes of a value as text. Lists can share their items, so this stops once past the limit.
fn written_size(value: &Value) -> usize {
    let (mut size, mut waiting, mut next) = (0, Vec::new(), Some(value));
    while let Some(value) = next.filter(|_| size <= MOST_BYTES) {
        size += own_size(value);
        waiting.extend(value.as_array().unwrap_or_default());
        waiting.extend(value.as_map().into_iter().flat_map(|map| map.values()));
        next = waiting.pop();
    }
    size
}
