# Packs ./rootfs. Arguments: the archive to write, the image's name, and fields of its config.
pack_image() {
  tar -cf layer.tar -C rootfs .
  case $(uname -m) in
  x86_64) architecture=amd64 ;;
  aarch64) architecture=arm64 ;;
  *) architecture=$(uname -m) ;;
  esac
  printf '{"architecture": "%s", "os": "linux", "config": {"Env": ["PATH=/bin:/usr/local/bin"], %s},
    "rootfs": {"type": "layers", "diff_ids": ["sha256:%.64s"]}}' \
    "$architecture" "$3" "$(sha256sum layer.tar)" >config.json
  printf '[{"Config": "config.json", "RepoTags": ["%s"], "Layers": ["layer.tar"]}]' "$2" >manifest.json
  tar -cf "$1" manifest.json config.json layer.tar
}
