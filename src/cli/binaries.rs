//! Empty: `convert` has all that was here.
