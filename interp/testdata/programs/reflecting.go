package main

import (
	"fmt"
	"reflect"
)

type User struct {
	Name string `check:"required"`
	Age  uint8  `check:"max=120"`
	Home *Address
	note string
}

type Address struct{ City string }

func (u User) Greet(s string) string { return s + u.Name }
func (u *User) Grow()                { u.Age++ }
func main() {
	u := User{Name: "Ann"}
	v := reflect.ValueOf(&u).Elem()
	for i := range v.NumField() {
		f := v.Type().Field(i)
		fmt.Println(f.Name, f.Type, f.Type.Kind(), f.Tag.Get("check"), f.IsExported(), f.PkgPath != "", v.Field(i).IsZero())
	}

	v.FieldByName("Age").SetUint(3)
	v.Addr().MethodByName("Grow").Call(nil)
	fmt.Println(u, v.Type().Name(), v.NumMethod(), v.Method(0).Call([]reflect.Value{reflect.ValueOf("hi ")})[0], reflect.TypeFor[[]User]())
}
