//! Balls, cushions and pockets, moved from one exact event to the next.
