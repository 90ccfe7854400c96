//! Reads the text of LLVM IR, of any release, as items, statements and tokens.
//!
//! The reader knows how IR is put together, and not what each instruction means. So it takes syntax that is newer than
//! itself, and it never fails: judging the text is the compiler's job. Every token knows its place, so a change to the
//! text leaves all else as it was written.
//!
//! ```
//! let module = lanefuzz_ir::Module::read("define void @f() { call void @g()  ret void }");
//! let function = module.definitions().next().unwrap();
//! assert_eq!(function.name().as_deref(), Some("f"));
//! assert_eq!(function.instructions().map(|instruction| instruction.opcode()).collect::<Vec<_>>(), ["call", "ret"]);
//! ```

mod item;
mod module;
mod references;
mod statement;
mod token;

pub use item::{Item, ItemKind};
pub use module::Module;
pub use references::References;
pub use statement::{InlineAsm, Statement};
pub use token::{Token, TokenKind, joined, replaced, tokens};
