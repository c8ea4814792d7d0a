//! Map files and shots files.
