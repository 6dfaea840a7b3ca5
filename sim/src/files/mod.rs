//! The files that a program sees: the kit's, the project's and the computer's, in and out of the sandbox.

pub mod fallback;
pub mod program;
pub mod root;
pub mod sandbox;
pub mod scratch;
pub mod tree;
pub mod view;
