//! One result of a directive, with the page that shows it.

use super::markdown::Directive;
use super::routes::Page;
use crate::directive::Computed;

/// The directive stands in another file than the page's where that file is embedded.
#[derive(Clone, Copy)]
pub(crate) struct Published<'a> {
    pub(crate) page: &'a Page,
    pub(crate) directive: &'a Directive,
    pub(crate) computed: &'a Computed,
}
