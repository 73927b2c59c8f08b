mod checking;
mod reading;
mod round_trip;
