package main

import (
	"encoding/xml"
	"fmt"
)

type Feed struct {
	XMLName xml.Name `xml:"feed"`
	Lang    string   `xml:"lang,attr"`
	Items   []Item   `xml:"items>item"`
}

type Item struct {
	ID   int    `xml:"id,attr"`
	Text string `xml:",chardata"`
}

type Plain struct{ A int }

func main() {
	var f Feed
	fmt.Println(xml.Unmarshal([]byte(`<feed lang="en"><items><item id="1">a&amp;b</item><item id="2"/></items></feed>`), &f))
	fmt.Printf("%+v\n", f)

	for _, v := range []any{f, Plain{1}, []Item{{3, "<"}}} {
		out, err := xml.Marshal(v)
		fmt.Println(string(out), err)
	}
}
