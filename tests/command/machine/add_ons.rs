//! ULAplus and TurboSound: who gets them, and what sees them.
