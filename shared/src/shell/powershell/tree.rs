//! As much of PowerShell's syntax as says which commands run, and how.

use std::rc::Rc;

pub type Block = Rc<[Statement]>;

pub enum Statement {
    Pipeline(Vec<Stage>),
    /// The header and the body of `while`, `for`, `foreach` or `do`.
    Loop(Vec<Block>),
    /// A block that is sure to run.
    Always(Block),
    /// A block that may not run.
    Maybe(Block),
    Background(Block),
    Function(String, Block),
    /// The variable, if it is one and gets a wholly new value.
    Assignment(Option<String>, Box<Statement>),
}

pub enum Stage {
    Command(Command),
    Expression(Value),
}

pub struct Command {
    /// The name first.
    pub words: Vec<Value>,
    /// As typed, without redirections.
    pub text: String,
    /// Its output is sent to a file.
    pub is_redirected: bool,
    /// The files of its redirections, which may hold commands.
    pub targets: Vec<Value>,
}

/// An argument or an expression.
pub type Value = Vec<Part>;

pub enum Part {
    Text(String),
    /// With its `$`, as typed.
    Variable(String),
    /// `(...)`, `$(...)`, `@(...)` or `@{...}`, and how it was typed.
    Group(Block, String),
    /// `{...}`, and how it was typed.
    ScriptBlock(Block, String),
    /// Operators, members, types and numbers, as typed.
    Unknown(String),
}
