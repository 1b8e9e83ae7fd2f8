//! The numbers that two builds publish, compared.
