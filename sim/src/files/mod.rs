//! The files that a program sees: the kit's, the project's and the computer's, in and out of the sandbox.

pub mod copy;
pub mod fallback;
pub mod index;
mod layout;
mod links;
pub mod mounts;
pub mod program;
pub mod root;
pub mod sandbox;
pub mod scratch;
mod stand_ins;
pub mod tree;
