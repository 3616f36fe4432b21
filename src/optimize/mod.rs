//! Optimisers. They know nothing of games.
