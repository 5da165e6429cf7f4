// Wheel packs a built program as a Python wheel, for scripts/release.sh:
//
//	wheel VERSION OS/ARCH FOLDER DIST
//
// FOLDER holds the program, the README and the licences. The program goes into
// the kernelspec, since that is the one place which Jupyter can name wherever pip
// installs. A small launcher goes on the PATH.
package main

import (
	"archive/zip"
	"bytes"
	"crypto/sha256"
	"debug/macho"
	_ "embed"
	"encoding/base64"
	"errors"
	"fmt"
	"io/fs"
	"log"
	"maps"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"time"

	"github.com/eigenbook/eigenbook/install"
)

//go:embed launcher.py
var launcher []byte

func main() {
	log.SetFlags(0)
	if len(os.Args) != 5 {
		log.Fatal("usage: wheel VERSION OS/ARCH FOLDER DIST")
	}
	if err := pack(os.Args[1], os.Args[2], os.DirFS(os.Args[3]), os.Args[4]); err != nil {
		log.Fatal("wheel: ", err)
	}
}

func pack(release, target string, folder fs.FS, dist string) (err error) {
	system, _, _ := strings.Cut(target, "/")
	name := install.ProgramName(system)
	given := map[string][]byte{}
	for _, file := range []string{name, "README.md", "LICENSE", "THIRD-PARTY.txt"} {
		if given[file], err = fs.ReadFile(folder, file); err != nil {
			return err
		}
	}
	version, err := pythonVersion(release)
	if err != nil {
		return err
	}
	platforms, err := platformTags(target, given[name])
	if err != nil {
		return err
	}
	base := "eigenbook-" + version
	info, spec := base+".dist-info/", base+".data/data/share/jupyter/kernels/"+install.DefaultName+"/"
	files := map[string][]byte{
		"eigenbook.py":                    launcher,
		spec + name:                       given[name],
		info + "METADATA":                 append(metadata(version), given["README.md"]...),
		info + "WHEEL":                    []byte("Wheel-Version: 1.0\nGenerator: eigenbook\nRoot-Is-Purelib: false\nTag: py3-none-" + strings.Join(platforms, "\nTag: py3-none-") + "\n"),
		info + "entry_points.txt":         []byte("[console_scripts]\neigenbook = eigenbook:main\n"),
		info + "licenses/LICENSE":         given["LICENSE"],
		info + "licenses/THIRD-PARTY.txt": given["THIRD-PARTY.txt"],
	}
	for file, data := range install.SpecFiles(install.DefaultName, "{resource_dir}/"+name) {
		files[spec+file] = data
	}
	files[info+"RECORD"] = append(record(files), info+"RECORD,,\n"...)
	return writeZip(filepath.Join(dist, base+"-py3-none-"+strings.Join(platforms, ".")+".whl"), files, spec+name)
}

var releaseName = regexp.MustCompile(`^v?(\d+(?:\.\d+)*)(?:-(a|b|rc)(?:lpha|eta)?\.?(\d+)|-([0-9A-Za-z]+(?:[.-][0-9A-Za-z]+)*))?$`)

// pythonVersion spells a release's name as PEP 440 wants it.
func pythonVersion(release string) (string, error) {
	switch m := releaseName.FindStringSubmatch(release); {
	case m == nil:
		return "", fmt.Errorf("%q is not a version such as v1.2.0 or v1.2.0-rc.1", release)
	case m[4] != "":
		return m[1] + ".dev0+" + strings.ToLower(strings.ReplaceAll(m[4], "-", ".")), nil
	default:
		return m[1] + m[2] + m[3], nil
	}
}

func platformTags(target string, program []byte) ([]string, error) {
	switch target {
	case "linux/amd64": // The program needs no C library.
		return []string{"manylinux2014_x86_64", "manylinux_2_17_x86_64", "musllinux_1_1_x86_64"}, nil
	case "linux/arm64":
		return []string{"manylinux2014_aarch64", "manylinux_2_17_aarch64", "musllinux_1_1_aarch64"}, nil
	case "windows/amd64":
		return []string{"win_amd64"}, nil
	case "windows/arm64":
		return []string{"win_arm64"}, nil
	case "darwin/amd64":
		return macTags(program, "x86_64")
	case "darwin/arm64":
		return macTags(program, "arm64")
	}
	return nil, fmt.Errorf("there is no wheel for %s", target)
}

// macTags reads the oldest macOS that the program runs on, which each Go release sets.
func macTags(program []byte, processor string) ([]string, error) {
	const buildVersion = 0x32 // LC_BUILD_VERSION
	file, err := macho.NewFile(bytes.NewReader(program))
	if err != nil {
		return nil, err
	}
	for _, load := range file.Loads {
		if raw := load.Raw(); file.ByteOrder.Uint32(raw) == buildVersion {
			return []string{fmt.Sprintf("macosx_%d_0_%s", file.ByteOrder.Uint32(raw[12:])>>16, processor)}, nil
		}
	}
	return nil, errors.New("the program does not say which macOS it needs")
}

func metadata(version string) []byte {
	text := fmt.Appendf(nil, `Metadata-Version: 2.4
Name: eigenbook
Version: %s
Summary: A Go kernel for Jupyter, with dimensionality reduction built in and a course that runs on it
License-Expression: BSD-3-Clause
License-File: LICENSE
License-File: THIRD-PARTY.txt
Requires-Python: >=3.8
Description-Content-Type: text/markdown
Provides-Extra: lab
`, version)
	for _, name := range install.LabPackages {
		text = fmt.Appendf(text, "Requires-Dist: %s; extra == \"lab\"\n", name)
	}
	return append(text, '\n')
}

func record(files map[string][]byte) (text []byte) {
	for _, name := range slices.Sorted(maps.Keys(files)) {
		sum := sha256.Sum256(files[name])
		text = fmt.Appendf(text, "%s,sha256=%s,%d\n", name, base64.RawURLEncoding.EncodeToString(sum[:]), len(files[name]))
	}
	return text
}

func writeZip(path string, files map[string][]byte, program string) error {
	var packed bytes.Buffer
	archive := zip.NewWriter(&packed)
	for _, name := range slices.Sorted(maps.Keys(files)) {
		// A fixed time makes the same program give the same wheel.
		header := &zip.FileHeader{Name: name, Method: zip.Deflate, Modified: time.Date(2020, 1, 1, 0, 0, 0, 0, time.UTC)}
		header.SetMode(0o644)
		if name == program {
			header.SetMode(0o755)
		}
		w, err := archive.CreateHeader(header)
		if err == nil {
			_, err = w.Write(files[name])
		}
		if err != nil {
			return err
		}
	}
	if err := archive.Close(); err != nil {
		return err
	}
	return os.WriteFile(path, packed.Bytes(), 0o666)
}
