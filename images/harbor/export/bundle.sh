# Runs in an image of Node.js. Puts Node.js, its C library and the verifier's packages in this folder, which then works
# in any Linux image.
set -e
npm install --omit=dev --ignore-scripts --no-audit --no-fund --no-package-lock
node=$(node -p process.execPath)
mkdir lib
cp "$node" node
for library in $(ldd "$node" | grep -o '/[^ ]*'); do cp -L "$library" lib/; done
cp lib/ld-* lib/ld.so
cat >run <<RUN
#!/bin/sh
unset NODE_OPTIONS LD_PRELOAD
exec $PWD/lib/ld.so --library-path $PWD/lib $PWD/node $PWD/dist/authoring/harbor/verifier/main.js "\$@"
RUN
chmod +x run
