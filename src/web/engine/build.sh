#!/usr/bin/env bash
# Builds ../built_in/engine.wasm. It needs a Rust with the target wasm32-unknown-unknown.
set -euo pipefail
cd "$(dirname "$0")/../../.."
target=${CARGO_TARGET_DIR:-target}

# Panic messages name source files, and must not tell where they lay.
flags="-C target-feature=+simd128 --remap-path-prefix=$PWD=planfit --remap-path-prefix=$(rustc --print sysroot)=rust"
cargo fetch --locked --target wasm32-unknown-unknown
for sources in "${CARGO_HOME:-$HOME/.cargo}"/registry/src/*; do
    flags+=" --remap-path-prefix=$sources=crates"
done

CARGO_TARGET_WASM32_UNKNOWN_UNKNOWN_RUSTFLAGS=$flags cargo rustc --locked --package planfit-engine \
    --crate-type cdylib --target wasm32-unknown-unknown --profile wasm
install -m 644 "$target/wasm32-unknown-unknown/wasm/planfit_engine.wasm" src/web/built_in/engine.wasm
