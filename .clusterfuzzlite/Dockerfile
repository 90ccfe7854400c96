FROM gcr.io/oss-fuzz-base/base-builder-rust
# The image's own nightly may be older than the workspace's `rust-version`.
RUN rustup toolchain install nightly --profile minimal --component rust-src
ENV RUSTUP_TOOLCHAIN=nightly
COPY . $SRC/lanefuzz
COPY .clusterfuzzlite/build.sh $SRC/
WORKDIR $SRC/lanefuzz
