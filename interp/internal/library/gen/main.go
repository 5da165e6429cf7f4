// Gen rebuilds the named groups of package library's generated files. It runs
// in that package's folder, and imports none of its output, so it works when
// the tables no longer compile.
package main

import (
	"bytes"
	"fmt"
	"log"
	"os"
	"path/filepath"
	"slices"
)

func main() {
	log.SetFlags(0)
	for _, name := range os.Args[1:] {
		if err := rebuild(name); err != nil {
			log.Fatalf("generating %s: %v", name, err)
		}
	}
}

// output maps a file's path, from package library's folder, to its content.
type output map[string][]byte

func rebuild(name string) error {
	files, err := generate(name)
	if err != nil {
		return err
	}
	stale, err := files.stale(".", name)
	if err != nil {
		return err
	}
	for _, path := range stale {
		data, wanted := files[path]
		if !wanted {
			err = os.Remove(path)
		} else if err = os.MkdirAll(filepath.Dir(path), 0o777); err == nil {
			err = os.WriteFile(path, data, 0o666)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

func generate(name string) (output, error) {
	g, ok := groups[name]
	if !ok {
		return nil, fmt.Errorf("there is no group %q", name)
	}
	if !slices.Contains(releases, release) {
		return nil, fmt.Errorf("add %s to the list of releases first", release)
	}
	if !g.perRelease && release != releases[0] {
		return nil, fmt.Errorf("every release must be able to read this group: run with GOTOOLCHAIN set to a %s release", releases[0])
	}
	return g.generate(name)
}

// stale lists the files under root that differ from the output, are missing,
// or are left over in the group's folder.
func (files output) stale(root, group string) ([]string, error) {
	var stale []string
	for path, want := range files {
		if have, err := os.ReadFile(filepath.Join(root, path)); err != nil || !bytes.Equal(have, want) {
			stale = append(stale, path)
		}
	}
	folder := groups[group].folder(group)
	present, err := filepath.Glob(filepath.Join(root, folder, "*"))
	for _, path := range present {
		if path = filepath.Join(folder, filepath.Base(path)); files[path] == nil {
			stale = append(stale, path)
		}
	}
	slices.Sort(stale)
	return stale, err
}
