mod exactness;
mod models;
