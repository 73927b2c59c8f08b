mod add_ons;
mod exactness;
mod models;
