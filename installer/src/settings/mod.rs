//! A settings file as text: read with its faults named, and changed without touching another byte.

mod handler;
mod merge;
mod schema;
mod splice;
#[cfg(test)]
mod tests;
mod validate;

use anyhow::{Result, anyhow};
use jsonc_parser::ast::{Array, Object, Value};
use jsonc_parser::common::Ranged;
use jsonc_parser::tokens::TokenAndRange;
use jsonc_parser::{CollectOptions, CommentCollectionStrategy, ParseOptions};
use shared::{files, text};

pub use handler::{Call, Handler};

use crate::layout::Layout;
use crate::programs::{self, Programs};
use crate::target::Target;

pub const MAX_SETTINGS: u64 = 16 << 20;

/// A file that its host would load.
#[derive(Debug)]
pub struct Settings {
    layout: &'static Layout,
    /// `None` if there is no file.
    pub text: Option<String>,
    pub content: serde_json::Value,
    pub handlers: Vec<Handler>,
    /// The line and cause of a value that the host did not know when it was last measured.
    pub unknown_value: Option<String>,
}

/// What is wrong with a text, and at which byte.
#[derive(Debug)]
struct Flaw {
    at: usize,
    cause: String,
}

impl Settings {
    pub fn read(target: &Target) -> Result<Self> {
        let path = target.settings.display();
        let text = files::read(&target.settings, MAX_SETTINGS)?.map(String::from_utf8).transpose();
        let text = text.map_err(|error| {
            let line = line_at(error.as_bytes(), error.utf8_error().valid_up_to());
            anyhow!("{path}, line {line}: the text is not UTF-8; save the file as UTF-8")
        })?;
        Self::parse(target.layout, text).map_err(|error| anyhow!("{path}, {error}"))
    }

    pub fn parse(layout: &'static Layout, text: Option<String>) -> Result<Self> {
        let source = text.as_deref().unwrap_or_default();
        let placed = |flaw: Flaw| flaw.in_text(source);
        let tree = Tree::parse(source).map_err(placed)?;
        validate::check(&tree, layout).map_err(placed)?;
        let handlers = tree.handlers().map(|(place, node)| Handler::new(&tree, &place, node));
        let handlers = handlers.collect();
        let unknown_value =
            validate::unknown_value(&tree, layout).map(|flaw| placed(flaw).to_string());
        let content = tree.root.map(Value::Object).map(Into::into).unwrap_or_default();
        Ok(Self { layout, text, content, handlers, unknown_value })
    }

    /// The handlers that run nothing but one of our programs.
    pub fn ours(&self) -> impl Iterator<Item = (&Handler, &Call)> {
        self.handlers.iter().filter_map(|handler| Some((handler, handler.call.as_ref()?)))
    }

    pub fn programs(&self) -> Programs {
        self.ours()
            .flat_map(|(_, call)| &call.names)
            .filter_map(|name| programs::named(name))
            .collect()
    }

    /// The gates in our chains that this version lacks.
    pub fn unknown_gates(&self) -> impl Iterator<Item = (&Handler, &String)> {
        let all = self
            .ours()
            .flat_map(|(handler, call)| call.names.iter().map(move |name| (handler, name)));
        all.filter(|(_, name)| programs::named(name).is_none())
    }

    pub fn is_vendored(&self) -> bool {
        self.ours().any(|(_, call)| call.is_vendored())
    }

    /// Whether it says nothing at all: no file, an empty file or `{}`.
    pub fn is_blank(&self) -> bool {
        let text = self.text.as_deref().unwrap_or_default();
        text.chars().all(|c| c.is_whitespace() || "{}\u{feff}".contains(c))
    }

    /// The same file with `hooks` in the place of our present entries.
    pub fn with_ours(&self, hooks: &serde_json::Map<String, serde_json::Value>) -> Result<Self> {
        let merged = merge::merge(self.text.clone().unwrap_or_default(), hooks)?;
        Self::parse(self.layout, Some(merged))
    }
}

/// Whether the settings name one of our programs, even if they are too broken to tell more.
pub fn seem_ours(target: &Target) -> bool {
    let text = files::read_text(&target.settings, MAX_SETTINGS).ok().flatten().unwrap_or_default();
    text.contains(programs::CHAIN) || Programs::all().names().iter().any(|name| text.contains(name))
}

impl Flaw {
    fn of(node: &impl Ranged, cause: impl Into<String>) -> Self {
        Self { at: node.start(), cause: cause.into() }
    }

    fn in_text(&self, text: &str) -> anyhow::Error {
        anyhow!("line {}: {}", line_at(text.as_bytes(), self.at), text::excerpt(&self.cause, 300))
    }
}

fn line_at(text: &[u8], offset: usize) -> usize {
    1 + text.iter().take(offset).filter(|&&byte| byte == b'\n').count()
}

/// A text with the place of each of its parts.
struct Tree<'a> {
    text: &'a str,
    /// `None` for a text without a value.
    root: Option<Object<'a>>,
    /// Comments included.
    tokens: Vec<TokenAndRange<'a>>,
}

/// Where a handler sits.
struct Place<'t> {
    event: &'t str,
    group: &'t Object<'t>,
    /// The group's position in its event, and the handler's in its group.
    position: (usize, usize),
}

impl<'a> Tree<'a> {
    fn parse(text: &'a str) -> Result<Self, Flaw> {
        let collect =
            CollectOptions { comments: CommentCollectionStrategy::AsTokens, tokens: true };
        let json_with_comments = ParseOptions {
            allow_comments: true,
            allow_loose_object_property_names: false,
            allow_trailing_commas: false,
            allow_missing_commas: false,
            allow_single_quoted_strings: false,
            allow_hexadecimal_numbers: false,
            allow_unary_plus_numbers: false,
            allow_bare_decimal_point_numbers: false,
            allow_non_finite_numbers: false,
            allow_extended_string_escapes: false,
        };
        let parsed =
            jsonc_parser::parse_to_ast(text, &collect, &json_with_comments).map_err(|error| {
                Flaw { at: error.range().start, cause: format!("not valid JSON: {}", error.kind()) }
            })?;
        let root = match parsed.value {
            Some(Value::Object(root)) => Some(root),
            Some(other) => return Err(Flaw::of(&other, "the top level must be an object")),
            None => None,
        };
        Ok(Self { text, root, tokens: parsed.tokens.unwrap_or_default() })
    }

    fn hooks(&self) -> Option<&Object<'a>> {
        self.root.as_ref()?.get_object("hooks")
    }

    fn events(&self) -> impl Iterator<Item = (&str, &Array<'a>)> {
        let events = self.hooks().into_iter().flat_map(|hooks| &hooks.properties);
        events.filter_map(|event| Some((event.name.as_str(), event.value.as_array()?)))
    }

    fn handlers(&self) -> impl Iterator<Item = (Place<'_>, &Value<'a>)> {
        self.events().flat_map(|(event, groups)| {
            let groups = groups.elements.iter().enumerate();
            groups.filter_map(|(at, group)| Some((at, group.as_object()?))).flat_map(
                move |(at, group)| {
                    let handlers =
                        group.get_array("hooks").into_iter().flat_map(|list| &list.elements);
                    let place = move |index| Place { event, group, position: (at, index) };
                    handlers.enumerate().map(move |(index, handler)| (place(index), handler))
                },
            )
        })
    }
}
