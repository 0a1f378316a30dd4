//! The template of an RFC, and how far a document has come from it.

use std::collections::HashSet;

use super::markdown::{self, Section};
use super::slug::Slug;

pub struct Template(pub String);

/// What an author has added to the template.
#[derive(Debug, Default, PartialEq, Eq)]
pub struct Writing {
    /// Sections of the template that the document lacks.
    pub missing: Vec<String>,
    /// Sections without a word of the author's.
    pub empty: Vec<String>,
    pub words: usize,
}

impl Default for Template {
    fn default() -> Self {
        Self(include_str!("template.md").into())
    }
}

impl Template {
    pub fn fill(&self, slug: &Slug, author: &str, date: &str) -> String {
        let slug = slug.to_string();
        let mut title = slug.replace(['-', '_'], " ");
        title[..1].make_ascii_uppercase();
        let values = [("title", &*title), ("slug", &slug), ("date", date), ("author", author)];
        let fill = |text: String, (name, value)| text.replace(&format!("{{{{{name}}}}}"), value);
        values.into_iter().fold(self.0.clone(), fill)
    }

    pub fn compare(&self, document: &str) -> Writing {
        let own = markdown::sections(&self.0, |_| true);
        let titles = || own.iter().filter_map(|section| section.title.as_ref());
        let expected: HashSet<_> = titles().map(|title| key(title)).collect();
        let boilerplate = Boilerplate::of(&own);
        let mut writing = Writing::default();
        let mut present = HashSet::new();
        for section in markdown::sections(document, |title| expected.contains(&key(title))) {
            let added = section.lines.iter().filter(|line| !boilerplate.holds(line));
            let words: usize = added.map(|line| markdown::count_words(line)).sum();
            writing.words += words;
            present.extend(section.title.as_deref().map(key));
            writing.empty.extend(section.title.filter(|_| words == 0));
        }
        writing.missing =
            titles().filter(|title| !present.contains(&key(title))).cloned().collect();
        writing
    }
}

/// A title without its letter case, numbering and punctuation.
fn key(title: &str) -> String {
    let letters = title.chars().skip_while(|c| !c.is_alphabetic()).filter(|c| c.is_alphanumeric());
    letters.flat_map(char::to_lowercase).collect()
}

/// The template's own lines, which are not the author's words.
struct Boilerplate<'a> {
    lines: HashSet<&'a str>,
    /// What stands before a placeholder, such as `Author: `.
    labels: HashSet<&'a str>,
}

impl<'a> Boilerplate<'a> {
    fn of(template: &'a [Section]) -> Self {
        let lines = || template.iter().flat_map(|section| &section.lines).map(String::as_str);
        let labels = lines().filter(|line| line.contains("{{")).filter_map(label).collect();
        Self { lines: lines().collect(), labels }
    }

    fn holds(&self, line: &str) -> bool {
        self.lines.contains(line) || label(line).is_some_and(|label| self.labels.contains(label))
    }
}

fn label(line: &str) -> Option<&str> {
    line.split_once(':').map(|(label, _)| label)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn compare(document: &str) -> Writing {
        Template("# {{title}}\n\nAuthor: {{author}}\n\n## Why\n\nSay why.\n\n## How\n".into())
            .compare(document)
    }

    fn written(words: usize) -> Writing {
        Writing { words, ..Writing::default() }
    }

    #[test]
    fn the_filled_template_has_no_words() {
        let template = Template::default();
        let draft = template.fill(&Slug::parse("x").unwrap(), "A Dev", "2027-01-03");
        let writing = template.compare(&(draft + &"\n".repeat(200)));
        assert_eq!((writing.words, writing.empty.len(), writing.missing.len()), (0, 4, 0));
    }

    #[test]
    fn only_the_authors_words_count() {
        for (how, words) in [
            ("one **t**wo `three` [four](http://a.example/b)", 4),
            ("- one\n- two\n  - three\n\n---\n\n| a | b |\n|---|---|\n| c | - |", 6),
            ("one <!-- not\nthese --> two\n\n<!--\n\n## Nor\n\nthese\n--> three", 3),
            ("```md\n## Empty\n```", 1),
            ("> ## Quoted\n\n### Detail\n\none", 1),
            ("one two\n---", 2),
            ("<details><summary>one</summary>two</details>", 2),
            ("设计文档 draft", 5),
        ] {
            let document =
                format!("# T\n\nAuthor: Dev\n\n## Why\n\nSay why.\nx\n\n## How\n\n{how}");
            assert_eq!(compare(&document), written(1 + words), "{how}");
        }
    }

    #[test]
    fn a_title_is_known_in_any_style() {
        for why in ["## WHY", "## 1. Why:", "  ##\twhy  ##", "## **Why**", "Why\n---"] {
            assert_eq!(compare(&format!("{why}\n\none\n\n## How\ntwo")), written(2), "{why}");
        }
    }

    #[test]
    fn a_section_without_text_is_named() {
        for how in ["", "<!-- later -->", "### Detail", "- \n- [ ] \n\n***", "...", "&nbsp;"] {
            assert_eq!(compare(&format!("## Why\none\n\n## How\n\n{how}")).empty, ["How"], "{how}");
        }
        assert_eq!(compare("## Why\nSay why.\n## How\none\n## Cost").empty, ["Why", "Cost"]);
    }

    #[test]
    fn a_heading_in_a_fence_is_no_section() {
        assert_eq!(compare("## Why\n~~~\n## How\none\n~~~").missing, ["How"]);
    }
}
