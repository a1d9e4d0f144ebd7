package program

import (
	"fmt"

	"drupe/pkg/dispatch"
	"drupe/pkg/store"
)

// Version is the release's. The Makefile takes it from --version.
const Version = "0.1.0"

func printVersion(name string) {
	fmt.Printf("%s (Drupe) %s\nstorage format %d, link protocol %d\n", name, Version, store.FormatVersion, dispatch.Version)
}
