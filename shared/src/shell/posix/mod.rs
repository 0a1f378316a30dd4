//! Walks bash and zsh: lists, pipelines and simple commands.

mod compound;
mod parse;
mod quoting;
mod words;

use std::rc::Rc;

use shuck_ast::{
    self as ast, BinaryOp, BuiltinCommand, Command, DeclOperand, RedirectKind, RedirectTarget,
    Stmt, StmtSeq, StmtTerminator,
};

use super::Word;

use super::reader::{Reader, Setting, Step};

pub fn walk(reader: &mut Reader, text: &str, setting: &Setting) -> Step {
    let tree = parse::parse(text)?;
    Source(text.into()).list(reader, &tree, setting)
}

/// The text that a syntax tree points into.
#[derive(Clone)]
struct Source(Rc<str>);

impl Source {
    fn text(&self, span: ast::Span) -> &str {
        span.slice(&self.0)
    }

    fn list(&self, reader: &mut Reader, list: &StmtSeq, setting: &Setting) -> Step {
        self.comments(reader, &list.leading_comments)?;
        let unheeded = setting.unheeded();
        let mut statements = list.iter().peekable();
        while let Some(statement) = statements.next() {
            let decides = statements.peek().is_none() && !statement.negated;
            let setting = if decides { setting } else { &unheeded };
            if let Some(StmtTerminator::Background(_)) = statement.terminator {
                reader.background(|reader| self.chain(reader, statement, setting))?;
            } else {
                self.chain(reader, statement, setting)?;
            }
        }
        self.comments(reader, &list.trailing_comments)
    }

    fn comments<'a>(
        &self,
        reader: &mut Reader,
        comments: impl IntoIterator<Item = &'a ast::Comment>,
    ) -> Step {
        for comment in comments {
            let text = comment.range.slice(&self.0);
            reader.spend(size_of::<String>() + text.len())?;
            reader.script.comments.push(text.strip_prefix('#').unwrap_or(text).to_owned());
        }
        Ok(())
    }

    /// Splits `a op b op c` for the given operators. The tree leans left, as deep as the chain is
    /// long, so this does not recurse.
    fn links<'a>(
        &self,
        reader: &mut Reader,
        mut first: &'a Stmt,
        operators: [BinaryOp; 2],
    ) -> Step<(&'a Stmt, Vec<&'a ast::BinaryCommand>)> {
        let mut links = Vec::new();
        while let Command::Binary(link) = &first.command
            && operators.contains(&link.op)
        {
            self.comments(reader, first.leading_comments.iter().chain(&first.inline_comment))?;
            links.push(link);
            first = &link.left;
        }
        links.reverse();
        Ok((first, links))
    }

    fn chain(&self, reader: &mut Reader, statement: &Stmt, setting: &Setting) -> Step {
        let (first, links) = self.links(reader, statement, [BinaryOp::And, BinaryOp::Or])?;
        let unheeded = links.iter().any(|link| link.op == BinaryOp::Or).then(|| setting.unheeded());
        let setting = unheeded.as_ref().unwrap_or(setting);
        self.pipeline(reader, first, setting)?;
        links.into_iter().try_for_each(|link| match link.op {
            BinaryOp::Or => reader.branch(|reader| self.pipeline(reader, &link.right, setting)),
            _ => self.pipeline(reader, &link.right, setting),
        })
    }

    fn pipeline(&self, reader: &mut Reader, statement: &Stmt, setting: &Setting) -> Step {
        let (mut stage, links) =
            self.links(reader, statement, [BinaryOp::Pipe, BinaryOp::PipeAll])?;
        if links.is_empty() {
            return self.statement(reader, stage, setting);
        }
        let mut input = setting.input.clone();
        for link in links {
            let setting = Setting { input, ..setting.captured() };
            let output = output_of(reader, |reader| self.statement(reader, stage, &setting))?;
            input = output.map(Rc::new);
            stage = &link.right;
        }
        reader
            .subshell(|reader| self.statement(reader, stage, &Setting { input, ..setting.clone() }))
    }

    fn statement(&self, reader: &mut Reader, statement: &Stmt, outer: &Setting) -> Step {
        self.comments(reader, statement.leading_comments.iter().chain(&statement.inline_comment))?;
        let redirected = self.redirect(reader, &statement.redirects, outer)?;
        let setting = redirected.as_ref().unwrap_or(outer);
        reader.nested(|reader| match &statement.command {
            Command::Simple(command) => self.simple(reader, command, setting),
            Command::Decl(declaration) => self.declare(reader, declaration, setting),
            Command::Compound(command) => self.compound(reader, command, setting),
            Command::Binary(_) => self.chain(reader, statement, setting),
            Command::AnonymousFunction(function) => self.chain(reader, &function.body, setting),
            Command::Function(function) => self.define(reader, function),
            Command::Builtin(
                BuiltinCommand::Exit(ast::ExitCommand { code, .. })
                | BuiltinCommand::Return(ast::ReturnCommand { code, .. }),
            ) => self.expand_all(reader, code, setting).map(drop),
            Command::Builtin(_) => Ok(()),
        })
    }

    fn redirect(
        &self,
        reader: &mut Reader,
        redirects: &[ast::Redirect],
        outer: &Setting,
    ) -> Step<Option<Setting>> {
        use RedirectKind::{
            Append, Clobber, HereDoc, HereDocStrip, HereString, Input, Output, OutputBoth,
        };
        let mut redirected = None;
        for redirect in redirects {
            let target = match &redirect.target {
                RedirectTarget::Word(word) => self.expand_whole(reader, word, outer)?,
                RedirectTarget::Heredoc(heredoc) => self.heredoc(reader, heredoc, outer)?,
            };
            let setting = redirected.get_or_insert_with(|| outer.clone());
            match (redirect.kind, redirect.fd) {
                (HereDoc | HereDocStrip | HereString, _) => setting.input = Some(target.into()),
                (Input, None | Some(0)) => setting.input = None,
                (Output | Append | Clobber | OutputBoth, None | Some(1)) => {
                    setting.output_captured = true
                }
                _ => {}
            }
        }
        Ok(redirected)
    }

    fn simple(&self, reader: &mut Reader, command: &ast::SimpleCommand, setting: &Setting) -> Step {
        // A command that only assigns has a name that was never typed.
        let name = Some(&command.name).filter(|name| !self.text(name.span).is_empty());
        let typed = || name.into_iter().chain(&command.args);
        let words = self.expand_all(reader, typed(), setting)?;
        let Some((name, args)) = words.split_first() else {
            return command
                .assignments
                .iter()
                .try_for_each(|each| self.assign(reader, each, setting));
        };
        let variables = (!command.assignments.is_empty()).then(|| reader.state.variables.clone());
        for assignment in &command.assignments {
            self.assign(reader, assignment, setting)?;
        }
        reader.call(&name.text, args, setting).unwrap_or_else(|| {
            let spans = command
                .assignments
                .iter()
                .map(|each| each.span)
                .chain(typed().map(|word| word.span));
            let text: Vec<_> = spans.map(|span| self.text(span)).collect();
            reader.launch(&words, &text.join(" "), setting)
        })?;
        if let Some(variables) = variables {
            reader.state.variables = variables;
        }
        Ok(())
    }

    fn declare(
        &self,
        reader: &mut Reader,
        declaration: &ast::DeclClause,
        setting: &Setting,
    ) -> Step {
        declaration.operands.iter().try_for_each(|operand| match operand {
            DeclOperand::Assignment(assignment) => self.assign(reader, assignment, setting),
            DeclOperand::Dynamic(word) => self.expand_whole(reader, word, setting).map(drop),
            DeclOperand::Flag(_) | DeclOperand::Name(_) => Ok(()),
        })
    }

    fn assign(&self, reader: &mut Reader, assignment: &ast::Assignment, setting: &Setting) -> Step {
        let name = assignment.target.name.as_str();
        let value = match &assignment.value {
            ast::AssignmentValue::Scalar(word) => Some(self.expand_whole(reader, word, setting)?),
            ast::AssignmentValue::Compound(array) => {
                self.expand_all(
                    reader,
                    array.elements.iter().map(|each| &each.value().word),
                    setting,
                )?;
                None
            }
        };
        match value.filter(|_| !assignment.append && assignment.target.subscript.is_none()) {
            Some(value) => reader.state.set(name, value),
            None => reader.state.forget(name),
        }
        Ok(())
    }

    fn define(&self, reader: &mut Reader, function: &ast::FunctionDef) -> Step {
        reader.spend(32 * self.text(function.span).len())?;
        let (source, body) = (self.clone(), function.body.clone());
        let walk = Rc::new(move |reader: &mut Reader, setting: &Setting| {
            source.chain(reader, &body, setting)
        });
        for name in function.static_names() {
            reader.functions.insert(name.to_string(), walk.clone());
        }
        Ok(())
    }
}

/// Walks a subshell, and returns what it prints if it is one command whose text tells.
fn output_of(reader: &mut Reader, walk: impl FnOnce(&mut Reader) -> Step) -> Step<Option<Word>> {
    let first = reader.script.invocations.len();
    reader.subshell(|reader| walk(reader))?;
    Ok(reader.output.take().filter(|_| reader.script.invocations.len() == first + 1))
}
