mod add_ons;
mod disks;
mod exactness;
mod models;
mod recordings;
