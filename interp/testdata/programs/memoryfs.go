package main

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"strings"
)

type file struct {
	*strings.Reader
	name string
}

func (file) Close() error                 { fmt.Println("closed"); return nil }
func (f file) Stat() (fs.FileInfo, error) { return nil, errors.ErrUnsupported }

type folder map[string]string

func (d folder) Open(name string) (fs.File, error) {
	if s, ok := d[name]; ok {
		return file{strings.NewReader(s), name}, nil
	}
	return nil, &fs.PathError{Op: "open", Path: name, Err: fs.ErrNotExist}
}

func main() {
	d := folder{"a.txt": "hello\n"}
	for _, n := range []string{"a.txt", "b"} {
		b, err := fs.ReadFile(d, n)
		fmt.Printf("%q %v %v\n", b, err, os.IsNotExist(err))
	}

	f, _ := d.Open("a.txt")
	_, seeks := f.(io.ReadSeekCloser)
	n, err := io.Copy(os.Stdout, f)
	fmt.Println(seeks, n, err)
}
