FROM gcr.io/oss-fuzz-base/base-builder:ubuntu-24-04
# For ./run, which installs LibTorch, lavapipe and the other libraries.
COPY --from=mambaorg/micromamba:2 /bin/micromamba /usr/local/bin/
# Not under $SRC, which is mounted over and searched for sources.
ENV OPSIEVE_TOOLCHAINS=/opt/opsieve
RUN git clone --depth 1 https://example.org/opsieve.git $SRC/opsieve
WORKDIR $SRC/opsieve
COPY build.sh $SRC/
