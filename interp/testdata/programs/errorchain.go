package main

import (
	"errors"
	"fmt"
	"io/fs"
	"strconv"
)

type ParseError struct {
	Line int
	Err  error
}

func (e *ParseError) Error() string { return fmt.Sprintf("line %d: %v", e.Line, e.Err) }
func (e *ParseError) Unwrap() error { return e.Err }

type Code int

func (c Code) Error() string        { return "code " + strconv.Itoa(int(c)) }
func (c Code) Is(target error) bool { return target == fs.ErrNotExist && c == 404 }
func parse(lines ...string) (err error) {
	defer func() {
		if err != nil {
			err = fmt.Errorf("parse: %w, %w", err, Code(404))
		}
	}()
	for i, l := range lines {
		if _, e := strconv.Atoi(l); e != nil {
			err = errors.Join(err, &ParseError{i, e})
		}
	}
	return
}

func main() {
	err := parse("1", "x", "99999999999999999999")
	fmt.Println(err)

	var pe *ParseError
	var code Code
	var wrapper interface{ Unwrap() error }
	fmt.Println(errors.As(err, &pe), pe.Line, errors.As(err, &code), code, errors.As(err, &wrapper), errors.Is(err, strconv.ErrRange), errors.Is(err, fs.ErrNotExist))

	if ne, ok := errors.AsType[*strconv.NumError](err); ok {
		fmt.Printf("%#v\n", ne.Num)
	}
}
