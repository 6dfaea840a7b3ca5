//! What every device trait has in common.

/// Implements a device trait for `&mut T` and `Box<T>`, and `Debug` for its trait object.
///
/// List every method, also those with a default, or an implementation's own version would be skipped.
macro_rules! forward {
    ($name:ident $methods:tt) => {
        $crate::forward::forward!(@through $name, &mut T, $methods);
        $crate::forward::forward!(@through $name, Box<T>, $methods);

        impl std::fmt::Debug for dyn $name + '_ {
            fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
                f.debug_struct(stringify!($name)).finish_non_exhaustive()
            }
        }
    };
    (@through $name:ident, $pointer:ty, {
        $(fn $method:ident($this:ident: $receiver:ty $(, $argument:ident: $type:ty)*) $(-> $result:ty)?;)*
    }) => {
        #[deny(clippy::missing_trait_methods)]
        impl<T: $name + ?Sized> $name for $pointer {
            $(fn $method($this: $receiver $(, $argument: $type)*) $(-> $result)? {
                T::$method($this $(, $argument)*)
            })*
        }
    };
}

pub(crate) use forward;
