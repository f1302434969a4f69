# Functions that pack programs into image archives, which containerd and kind can load.
# An image is begun, filled, and then packed.

# begin_image starts with what a distroless image has.
begin_image() {
  work=$(mktemp -d)
  root=$work/root
  mkdir -p "$root"/{etc,run,var/lib}
  mkdir -m 1777 "$root/tmp"
  ln -s /run "$root/var/run"
  printf '%s\n' root:x:0:0::/root:/sbin/nologin nonroot:x:65532:65532::/:/sbin/nologin >"$root/etc/passwd"
  echo 'hosts: files dns' >"$root/etc/nsswitch.conf"
}

# add_program FILE PATH also adds the libraries that the program loads.
add_program() {
  local library
  install -D "$1" "$root$2"
  for library in $(ldd "$1" 2>/dev/null | grep -o '/[^ ]* (0x' | cut -d' ' -f1) $(head -c 8192 "$1" | grep -ao '/lib[^/]*/ld-linux[-a-z0-9_.]*'); do
    install -D "$library" "$root$library"
  done
}

# add_shell stands in for Alpine, on which Karmada's images are built.
add_shell() {
  local applet
  add_program "$(command -v busybox)" /bin/busybox
  for applet in $("$root/bin/busybox" --list); do [[ -e $root/bin/$applet ]] || ln -s busybox "$root/bin/$applet"; done
}

# pack_image ARCHIVE NAME... ends the image. The variable entrypoint may hold a JSON list.
pack_image() {
  local archive=$1 names
  shift
  names=$(printf '"%s",' "$@")
  tar --create --file "$work/layer.tar" --xattrs --xattrs-include security.capability --owner 0 --group 0 --directory "$root" .
  cat >"$work/config.json" <<END
{"architecture": "$(go env GOARCH)", "os": "linux",
 "config": {"Env": ["PATH=/usr/local/sbin:/usr/local/bin:/usr/sbin:/usr/bin:/sbin:/bin"], "Entrypoint": ${entrypoint:-null}},
 "rootfs": {"type": "layers", "diff_ids": ["sha256:$(sha256sum <"$work/layer.tar" | cut -d' ' -f1)"]}}
END
  echo "[{\"Config\": \"config.json\", \"Layers\": [\"layer.tar\"], \"RepoTags\": [${names%,}]}]" >"$work/manifest.json"
  mkdir -p "$(dirname "$archive")"
  tar --create --file "$archive" --directory "$work" manifest.json config.json layer.tar
  rm -rf "$work"
}

# pack_kubernetes FOLDER TAG... packs the folder's two programs as the official images have them.
pack_kubernetes() {
  local folder=$1 program
  shift
  for program in kube-apiserver kube-controller-manager; do
    begin_image
    add_program "$folder/$program" "/usr/local/bin/$program"
    [[ $program != kube-apiserver ]] || setcap cap_net_bind_service=+ep "$root/usr/local/bin/$program"
    pack_image "$cache/images/$program-$1.tar" "${@/#/registry.k8s.io/$program:}"
  done
}

# pack_etcd FOLDER TAG... packs those of etcd's programs that the folder has.
pack_etcd() {
  local folder=$1 program
  shift
  begin_image
  for program in "$folder"/etcd*; do add_program "$program" "/usr/local/bin/${program##*/}"; done
  pack_image "$cache/images/etcd-$1.tar" "${@/#/registry.k8s.io/etcd:}"
}
