mod checking;
mod index;
mod reading;
mod round_trip;
mod wrapping;
