// Gen builds the notebooks from their sources. It runs in the notebooks folder.
package main

import (
	"log"
	"os"
	"path/filepath"

	"github.com/eigenbook/eigenbook/notebooks/internal/chapter"
)

func main() {
	log.SetFlags(0)
	files, err := chapter.Build(os.DirFS("."))
	if err != nil {
		log.Fatal(err)
	}
	for name, data := range files {
		if err := os.MkdirAll(filepath.Dir(name), 0o777); err != nil {
			log.Fatal(err)
		}
		if err := os.WriteFile(name, data, 0o666); err != nil {
			log.Fatal(err)
		}
	}
}
