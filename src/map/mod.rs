//! A user's boxes and shots as written, and the checks and queries on them.
