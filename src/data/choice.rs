//! Options that users pick by name.

pub trait Choice: Copy + PartialEq + Send + Sync + 'static {
    /// Each with its name, any other spellings after that, and a line of help.
    const ALL: &'static [(Self, &'static [&'static str], &'static str)];

    fn name(self) -> &'static str {
        Self::ALL.iter().find(|(choice, ..)| *choice == self).expect("every choice is listed").1[0]
    }

    /// In any letter case.
    fn named(name: &str) -> Option<Self> {
        let is_it = |known: &&str| known.eq_ignore_ascii_case(name);
        Self::ALL.iter().find(|(_, names, _)| names.iter().any(is_it)).map(|&(choice, ..)| choice)
    }
}

/// Declares an enum that is a [`Choice`]. A variant's doc comment is its help.
#[macro_export]
macro_rules! choice {
    ($(#[$meta:meta])* pub enum $name:ident { $($(#[doc = $help:literal])* $(#[default $($none:lifetime)?])? $variant:ident = $($text:literal)|+,)+ }) => {
        #[derive(Clone, Copy, Debug, PartialEq, Eq)]
        $(#[$meta])*
        pub enum $name { $($(#[doc = $help])* $(#[default $($none)?])? $variant,)+ }

        impl $crate::Choice for $name {
            const ALL: &'static [(Self, &'static [&'static str], &'static str)] =
                &[$((Self::$variant, &[$($text),+], concat!($($help),*)),)+];
        }
    };
}
