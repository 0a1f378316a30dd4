//! Loops, conditions and groups.

use shuck_ast::{self as ast, CompoundCommand, ConditionalExpr, StmtSeq};

use super::Source;
use crate::shell::Directory;
use crate::shell::reader::{Reader, Setting, Step};

/// A `for` over this many known words or fewer is walked once for each.
const MOST_TURNS: usize = 8;

impl Source {
    pub(super) fn compound(
        &self,
        reader: &mut Reader,
        command: &CompoundCommand,
        setting: &Setting,
    ) -> Step {
        use CompoundCommand as C;
        match command {
            C::BraceGroup(body) => self.list(reader, body, setting),
            C::Subshell(body) => reader.subshell(|reader| self.list(reader, body, setting)),
            C::Always(block) => self.lists(reader, [&block.body, &block.always_body], setting),
            C::Time(timed) => {
                timed.command.iter().try_for_each(|each| self.chain(reader, each, setting))
            }
            C::Coproc(coproc) => {
                reader.background(|reader| self.chain(reader, &coproc.body, setting))
            }
            C::Arithmetic(sum) => self.substitutions_in(reader, self.text(sum.span), setting),
            C::Conditional(test) => self.condition(reader, &test.expression, setting),
            C::If(choice) => {
                let setting = &setting.unheeded();
                self.list(reader, &choice.condition, setting)?;
                let others = choice.elif_branches.iter().flat_map(|(test, body)| [test, body]);
                let branches =
                    [&choice.then_branch].into_iter().chain(others).chain(&choice.else_branch);
                self.alternatives(reader, branches, setting)
            }
            C::Case(choice) => {
                self.expand_whole(reader, &choice.word, setting)?;
                self.alternatives(reader, choice.cases.iter().map(|case| &case.body), setting)
            }
            C::While(each) => self.lists(reader, [&each.condition, &each.body], &setting.looping()),
            C::Until(each) => self.lists(reader, [&each.condition, &each.body], &setting.looping()),
            C::Repeat(each) => self.list(reader, &each.body, &setting.looping()),
            C::ArithmeticFor(each) => {
                let header = each.left_paren_span.merge(each.right_paren_span);
                self.substitutions_in(reader, self.text(header), setting)?;
                self.list(reader, &each.body, &setting.looping())
            }
            C::For(each) => {
                let name = each.targets.first().map_or("", |target| self.text(target.span));
                self.for_each(
                    reader,
                    name,
                    each.words.as_deref().unwrap_or_default(),
                    &each.body,
                    setting,
                )
            }
            C::Foreach(each) => {
                self.for_each(reader, &each.variable, &each.words, &each.body, setting)
            }
            C::Select(each) => {
                self.for_each(reader, &each.variable, &each.words, &each.body, setting)
            }
        }
    }

    fn lists(&self, reader: &mut Reader, lists: [&StmtSeq; 2], setting: &Setting) -> Step {
        lists.into_iter().try_for_each(|list| self.list(reader, list, setting))
    }

    /// Walks each branch from the same directory. If one leaves it, what follows could be anywhere.
    fn alternatives<'a>(
        &self,
        reader: &mut Reader,
        branches: impl Iterator<Item = &'a StmtSeq>,
        setting: &Setting,
    ) -> Step {
        let start = reader.state.directory.clone();
        let mut moved = false;
        for branch in branches {
            self.list(reader, branch, setting)?;
            moved |= std::mem::replace(&mut reader.state.directory, start.clone()) != start;
        }
        if moved {
            reader.state.directory = Directory::Unknown;
        }
        Ok(())
    }

    fn for_each(
        &self,
        reader: &mut Reader,
        name: &str,
        words: &[ast::Word],
        body: &StmtSeq,
        outer: &Setting,
    ) -> Step {
        let items = self.expand_all(reader, words, outer)?;
        let setting = outer.looping();
        let are_known =
            items.iter().all(|item| !item.dynamic && !item.text.contains(['*', '?', '[', '{']));
        // Turns of inner loops are not told apart: they would multiply.
        if are_known && !outer.in_loop && (1..=MOST_TURNS).contains(&items.len()) {
            return items.into_iter().try_for_each(|item| {
                reader.state.set(name, item);
                self.list(reader, body, &setting)
            });
        }
        reader.state.forget(name);
        self.list(reader, body, &setting)
    }

    fn condition(&self, reader: &mut Reader, test: &ConditionalExpr, setting: &Setting) -> Step {
        let mut pending = vec![test];
        while let Some(test) = pending.pop() {
            match test {
                ConditionalExpr::Binary(both) => pending.extend([&*both.right, &*both.left]),
                ConditionalExpr::Unary(one) => pending.push(&one.expr),
                ConditionalExpr::Parenthesized(one) => pending.push(&one.expr),
                ConditionalExpr::Word(word) | ConditionalExpr::Regex(word) => {
                    self.expand_whole(reader, word, setting)?;
                }
                ConditionalExpr::Pattern(pattern) => {
                    self.substitutions_in(reader, self.text(pattern.span), setting)?;
                }
                ConditionalExpr::VarRef(_) => {}
            }
        }
        Ok(())
    }
}
