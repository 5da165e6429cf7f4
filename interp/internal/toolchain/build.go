package toolchain

import (
	"context"
	"crypto/sha256"
	"fmt"
	"go/parser"
	"go/token"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
)

// Build compiles and loads a main package, which needs no func main. The flags
// are the compiler's own, such as -B, not the go command's. Without a go.mod
// among the files, only the standard library can be imported, and no network is
// used. Files of other kinds only tell one build from another.
//
// Equal files and flags give the same plugin, and so the same variables, for
// the life of the process. A plugin is never unloaded.
func (t *Toolchain) Build(ctx context.Context, files map[string][]byte, flags ...string) (*Plugin, error) {
	key := t.key(files, flags)
	if p := loaded(key); p != nil {
		return p.result()
	}
	if path, ok := t.cache.lookup(key); ok {
		if p, err := load(key, path); err == nil {
			return p.result()
		}
		// Another kernel evicted the file just now, or it is damaged.
	}
	dir, err := t.TempDir()
	if err != nil {
		return nil, err
	}
	defer os.RemoveAll(dir)
	if err := t.build(ctx, dir, key, files, flags); err != nil {
		return nil, err
	}
	path, err := t.cache.add(key, filepath.Join(dir, "plugin.so"))
	if err != nil {
		return nil, err
	}
	p, err := load(key, path)
	if err != nil {
		return nil, err
	}
	return p.result()
}

// Cached reports whether Build would return without compiling.
func (t *Toolchain) Cached(files map[string][]byte, flags ...string) bool {
	key := t.key(files, flags)
	_, stored := t.cache.lookup(key)
	return stored || loaded(key) != nil
}

// TempDir makes a private folder, which the caller removes.
func (t *Toolchain) TempDir() (string, error) { return t.cache.tempDir() }

// key names a build by everything that goes into it.
func (t *Toolchain) key(files map[string][]byte, flags []string) string {
	h := sha256.New()
	fmt.Fprintf(h, "%q %q %q\n", t.installation, t.host, flags)
	for _, name := range slices.Sorted(maps.Keys(files)) {
		fmt.Fprintf(h, "%q %d\n%s", name, len(files[name]), files[name])
	}
	return fmt.Sprintf("%x", h.Sum(nil)[:16])
}

// build leaves plugin.so in dir. It calls the compiler and the linker itself,
// since the go command would spend a third of the time finding nothing changed.
func (t *Toolchain) build(ctx context.Context, dir, key string, files map[string][]byte, flags []string) error {
	var sources []string
	for _, name := range slices.Sorted(maps.Keys(files)) {
		if err := os.WriteFile(filepath.Join(dir, name), files[name], 0o600); err != nil {
			return err
		}
		if filepath.Ext(name) == ".go" {
			sources = append(sources, name)
		}
	}
	imports, err := importsOf(files, sources)
	if err != nil {
		return err
	}
	config, err := t.importConfig(ctx, dir, slices.Concat(imports, t.host.runtimes), files["go.mod"] == nil)
	if err != nil {
		return err
	}
	if err := os.WriteFile(filepath.Join(dir, "importcfg"), []byte(config), 0o600); err != nil {
		return err
	}

	path := "plugin/" + key // no two loaded plugins may share one
	compile := []string{"-o", "plugin.a", "-p", path, "-importcfg", "importcfg", "-trimpath", dir, "-dynlink", "-dwarf=false", "-pack"}
	if _, err := t.run(ctx, dir, filepath.Join(t.GOTOOLDIR, "compile"), slices.Concat(compile, t.host.toolFlags, flags, sources)...); err != nil {
		return err
	}
	link := []string{"-o", "plugin.so", "-pluginpath", path, "-importcfg", "importcfg", "-tmpdir", dir, "-buildmode=plugin", "-extld", t.CC, "-s", "-w"}
	_, err = t.run(ctx, dir, filepath.Join(t.GOTOOLDIR, "link"), slices.Concat(link, t.host.toolFlags, []string{"plugin.a"})...)
	return err
}

func importsOf(files map[string][]byte, sources []string) ([]string, error) {
	var imports []string
	for _, name := range sources {
		file, err := parser.ParseFile(token.NewFileSet(), name, files[name], parser.ImportsOnly)
		if err != nil {
			return nil, err
		}
		for _, spec := range file.Imports {
			path, _ := strconv.Unquote(spec.Path.Value) // the parser has checked it
			imports = append(imports, path)
		}
	}
	return imports, nil
}

// importConfig compiles packages and all that they import, and lists the
// resulting files in the form that the compiler and the linker read.
func (t *Toolchain) importConfig(ctx context.Context, dir string, packages []string, standard bool) (string, error) {
	slices.Sort(packages)
	packages = slices.DeleteFunc(slices.Compact(packages), func(path string) bool { return path == "unsafe" })
	key := strings.Join(packages, " ")
	if standard {
		if config, ok := t.importConfigs.Load(key); ok && allPresent(config.(string)) {
			return config.(string), nil
		}
		if i := slices.IndexFunc(packages, IsModulePath); i >= 0 {
			return "", fmt.Errorf("importing %s needs a go.mod", packages[i])
		}
		if err := os.WriteFile(filepath.Join(dir, "go.mod"), []byte("module plugin.local\n"), 0o600); err != nil {
			return "", err
		}
	}
	const line = "-f={{if .Export}}packagefile {{.ImportPath}}={{.Export}}{{end}}"
	config, err := t.Go(ctx, dir, "list", append([]string{"-export", "-deps", line, "--"}, packages...)...)
	if err == nil && standard {
		t.importConfigs.Store(key, string(config))
	}
	return string(config), err
}

// allPresent is false once Go's own cache has been trimmed or cleaned.
func allPresent(config string) bool {
	for line := range strings.Lines(config) {
		_, file, _ := strings.Cut(strings.TrimSuffix(line, "\n"), "=")
		if _, err := os.Stat(file); err != nil {
			return false
		}
	}
	return true
}

// IsModulePath reports whether an import path begins with a host's name, as
// every path does that can be downloaded.
func IsModulePath(path string) bool {
	first, _, _ := strings.Cut(path, "/")
	return strings.Contains(first, ".")
}
