package interp

import (
	"fmt"
	"go/types"
	"reflect"
	"slices"
	"strconv"

	"github.com/eigenbook/eigenbook/display"
	"github.com/eigenbook/eigenbook/interp/internal/assist"
	"github.com/eigenbook/eigenbook/interp/internal/check"
	"github.com/eigenbook/eigenbook/kernel/lang"
	"github.com/eigenbook/eigenbook/stdlib/labeled"
)

// who lists what the session's cells have declared.
func (r *run) who(string) (lang.Bundle, error) {
	var list nameList
	for _, name := range r.scope.Names() {
		variable, object, _ := r.scope.Lookup(name)
		switch {
		case variable != nil:
			value, unit := r.program.Value(variable)
			r.define(unit)
			list = append(list, [3]string{name, assist.Spell(variable.Type), summary(value)})
		case object != nil && object.Pkg().Path() == check.Path:
			row := [3]string{name, assist.Spell(object.Type())}
			switch object := object.(type) {
			case *types.Const:
				row[1], row[2] = "const "+row[1], object.Val().String()
			case *types.TypeName:
				row[1] = "type " + assist.Outline(object.Type())
			}
			list = append(list, row)
		}
	}
	if list == nil {
		r.printf("Nothing has been declared.\n")
		return r.magicsThenCode()
	}
	table, err := display.Render(list)
	if err != nil {
		return nil, plainError("Error", err.Error())
	}
	return r.thenRest(table)
}

// nameList holds a name, its type and its summary in each row.
type nameList [][3]string

// Tables implements display.Tabler, in pieces so short that none is abridged.
func (list nameList) Tables() (tables []labeled.Table) {
	for rows := range slices.Chunk(list, 30) {
		t := labeled.Table{
			Rows: len(rows), Cols: 2, ColumnNames: []string{"type", "shape or value"},
			Cell: func(i, j int) labeled.Cell { return labeled.Text(rows[i][1+j]) },
		}
		for _, row := range rows {
			t.RowNames = append(t.RowNames, row[0])
		}
		tables = append(tables, t)
	}
	return tables
}

// summary is a value's shape, or the value itself if it is small. A data set or
// a method's result is summed up by its main matrix.
func summary(v reflect.Value) string {
	switch v.Kind() {
	case reflect.Pointer, reflect.Interface, reflect.Func, reflect.Chan, reflect.Map, reflect.Slice:
		if v.IsNil() {
			return "nil"
		}
	}
	if dims := dimensions(v); dims != "" {
		return dims
	}
	switch v.Kind() {
	case reflect.Interface:
		return summary(v.Elem())
	case reflect.Pointer:
		if v.Elem().Kind() == reflect.Struct {
			return summary(v.Elem())
		}
	case reflect.Struct:
		for _, name := range []string{"Embedding", "X"} {
			if field, ok := v.Type().FieldByName(name); ok {
				if value, err := v.FieldByIndexErr(field.Index); err == nil && dimensions(value) != "" {
					return name + " " + dimensions(value)
				}
			}
		}
	case reflect.Slice, reflect.Array:
		if columns, ok := rowLength(v); ok {
			return fmt.Sprintf("%d × %d", v.Len(), columns)
		}
		return "len " + strconv.Itoa(v.Len())
	case reflect.Map, reflect.Chan:
		return "len " + strconv.Itoa(v.Len())
	case reflect.String:
		if text := v.String(); len(text) > 40 {
			return fmt.Sprintf("%.12q… len %d", text, len(text))
		}
		return strconv.Quote(v.String())
	case reflect.Func, reflect.UnsafePointer:
	default:
		if v.Type().PkgPath() == check.Path { // its String method is the user's code
			return bareValue(v)
		}
		return fmt.Sprint(v)
	}
	return ""
}

func bareValue(v reflect.Value) string {
	switch {
	case v.CanInt():
		return fmt.Sprint(v.Int())
	case v.CanUint():
		return fmt.Sprint(v.Uint())
	case v.CanFloat():
		return strconv.FormatFloat(v.Float(), 'g', -1, v.Type().Bits())
	case v.CanComplex():
		return fmt.Sprint(v.Complex())
	}
	return fmt.Sprint(v.Bool())
}

// dimensions asks a compiled matrix or frame for its size. It is empty for anything else.
func dimensions(v reflect.Value) (text string) {
	defer func() { _ = recover() }() // it may be nil, or wrap a nil
	if v.Kind() == reflect.Interface {
		v = v.Elem()
	}
	if v.Kind() == reflect.Struct && v.CanAddr() {
		v = v.Addr()
	}
	if sized, ok := v.Interface().(interface{ Dims() (int, int) }); ok && reflect.Indirect(v).Type().PkgPath() != check.Path {
		rows, columns := sized.Dims()
		return fmt.Sprintf("%d × %d", rows, columns)
	}
	return ""
}

// rowLength returns the length of a list's elements, if they are lists of one length.
func rowLength(list reflect.Value) (int, bool) {
	if kind := list.Type().Elem().Kind(); list.Len() == 0 || kind != reflect.Slice && kind != reflect.Array {
		return 0, false
	}
	for i := range list.Len() {
		if list.Index(i).Len() != list.Index(0).Len() {
			return 0, false
		}
	}
	return list.Index(0).Len(), true
}
