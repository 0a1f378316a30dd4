//! What a reader of a Markdown document sees, section by section.

use std::ops::Range;

use pulldown_cmark::{Event, HeadingLevel, Options, Parser, Tag, TagEnd};

/// A `## ` heading and what stands under it. The part before the first one has no title.
#[derive(Debug, Default)]
pub struct Section {
    pub title: Option<String>,
    /// Its text, less markup, comments and subheadings.
    pub lines: Vec<String>,
}

/// `is_expected` says which titles start a section in any heading style. A paragraph with a rule
/// right under it is a heading too, and should not become an empty section.
pub fn sections(markdown: &str, is_expected: impl Fn(&str) -> bool) -> Vec<Section> {
    // The parser takes a lone CR for a line end in some blocks only.
    let markdown = &markdown.replace('\r', "\n");
    let options = Options::ENABLE_TABLES
        | Options::ENABLE_TASKLISTS
        | Options::ENABLE_YAML_STYLE_METADATA_BLOCKS;
    let mut done = Vec::new();
    let mut current = Section::default();
    let mut text = String::new();
    let mut depth = 0;
    let is_marked = |span: Range<usize>| markdown[span].trim_start().starts_with('#');
    for (event, span) in Parser::new_ext(markdown, options).into_offset_iter() {
        match event {
            Event::Text(more) | Event::Code(more) | Event::Html(more) => text += &more,
            Event::SoftBreak | Event::HardBreak => text.push('\n'),
            Event::Start(Tag::Emphasis | Tag::Strong | Tag::Link { .. } | Tag::Image { .. })
            | Event::End(TagEnd::Emphasis | TagEnd::Strong | TagEnd::Link | TagEnd::Image) => {}
            Event::Start(_) => {
                depth += 1;
                current.add(&std::mem::take(&mut text));
            }
            Event::End(block) => {
                depth -= 1;
                let text = std::mem::take(&mut text);
                match block {
                    TagEnd::Heading(HeadingLevel::H2) if depth == 0 => {
                        if is_marked(span) || is_expected(&text) {
                            let next = Section { title: Some(text), lines: Vec::new() };
                            done.push(std::mem::replace(&mut current, next));
                        } else {
                            current.add(&text);
                        }
                    }
                    TagEnd::Heading(_) | TagEnd::MetadataBlock(_) => {}
                    TagEnd::HtmlBlock => current.add(&without_tags(&text)),
                    _ => current.add(&text),
                }
            }
            _ => {}
        }
    }
    done.push(current);
    done
}

impl Section {
    fn add(&mut self, text: &str) {
        let lines = text.lines().map(str::trim).filter(|line| !line.is_empty());
        self.lines.extend(lines.map(str::to_owned));
    }
}

fn without_tags(mut html: &str) -> String {
    let mut text = String::new();
    while let Some((before, tag)) = html.split_once('<') {
        let end = if tag.starts_with("!--") { "-->" } else { ">" };
        text.extend([before, " "]);
        html = tag.split_once(end).map_or("", |(_, after)| after);
    }
    text + html
}

pub fn count_words(line: &str) -> usize {
    // Chinese and Japanese have no spaces, so each character counts.
    let is_word_alone = |c: char| matches!(c, '\u{3040}'..='\u{30ff}' | '\u{3400}'..='\u{9fff}');
    let spaced = line.split(|c: char| c.is_whitespace() || is_word_alone(c));
    spaced.filter(|word| word.contains(char::is_alphanumeric)).count()
        + line.matches(is_word_alone).count()
}
