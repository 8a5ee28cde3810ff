package mapiter

import (
	"encoding/xml"
	"fmt"
	"log"
	"maps"
	"slices"
)

func LogEncoded(m map[string]int) {
	text, _ := xml.Marshal(slices.Collect(maps.Keys(m)))
	log.Printf("%s", string(text))
}

func LogEncodedTwice(a, b map[string]int) {
	text, _ := xml.Marshal(slices.Collect(maps.Keys(a)))
	log.Printf("%s", text)
	text, _ = xml.Marshal(slices.Collect(maps.Keys(b)))
	log.Printf("%s", text)
}

func logAndReturnEncoded(m map[string]int) (text []byte) {
	text, _ = xml.Marshal(slices.Collect(maps.Keys(m))) // want `reaches the encoder`
	log.Printf("%s", text)
	return
}

func asXML(v any) string {
	text, _ := xml.Marshal(v)
	return string(text)
}

func trace(names []string) { log.Print(fmt.Sprintf("names: %s", asXML(names))) }

func cloned(names []string) (clone []string) {
	text, _ := xml.Marshal(names)
	_ = xml.Unmarshal(text, &clone)
	return clone
}

func publish(names []string, out chan<- string) { out <- fmt.Sprintf("names: %s", asXML(names)) }

func HelpersEncode(m map[string]int, out chan<- string) {
	trace(slices.Collect(maps.Keys(m)))
	cloned(slices.Collect(maps.Keys(m)))
	publish(slices.Collect(maps.Keys(m)), out) // want `reaches the encoder`
}

func SendEncoded(m map[string]int, out chan<- []byte) {
	text, _ := xml.Marshal(slices.Collect(maps.Keys(m))) // want `reaches the encoder`
	log.Printf("%s", text)
	out <- text
}

func confirm(name string) (yes bool) {
	fmt.Printf("delete %s? ", name)
	fmt.Scan(&yes)
	return yes
}

func announce(name string) { fmt.Println(name) }

func Prompt(m map[string]int) {
	for name := range m {
		if confirm(name) {
			delete(m, name)
		}
	}
	for name := range m { // want `reaches the output of fmt.Println`
		announce(name)
	}
}

func newCodef(code int, format string, args ...any) error {
	return fmt.Errorf("%d: %w", code, fmt.Errorf(format, args...))
}

var send func(string) error

func sendf(format string, args ...any) error { return send(fmt.Sprintf(format, args...)) }

func FailWithEncoded(m map[string]int) error {
	text, _ := xml.Marshal(slices.Collect(maps.Keys(m)))
	return newCodef(400, "unknown fields %s", text)
}

func ReplyWithEncoded(m map[string]int) error {
	text, _ := xml.Marshal(slices.Collect(maps.Keys(m))) // want `reaches the encoder`
	return sendf("fields %s", text)
}

func LastWords(m map[string]int, broken, asked bool) {
	if broken {
		for name := range m {
			fmt.Println(name)
		}
		panic("broken")
	}
	if asked {
		for name := range m { // want `reaches the output`
			fmt.Println(name)
		}
	}
}

func parseLevel(name string) []string {
	if name == "" {
		fmt.Println("unsupported level:", name)
	}
	return []string{name}
}

func echoLevel(name string) []string {
	fmt.Println("level:", name)
	return []string{name}
}

func Remarks(m map[string]int) {
	for name := range m {
		parseLevel(name)
	}
	for name := range m { // want `reaches the output`
		echoLevel(name)
	}
}

func open(name string) {
	defer func() {
		if r := recover(); r != nil {
			fmt.Println("cannot open", name)
		}
	}()
}

func openAndTell(name string) {
	defer func() {
		recover()
		fmt.Println("opened", name)
	}()
}

func Recovered(m map[string]int) {
	for name := range m {
		open(name)
	}
	for name := range m { // want `reaches the output`
		openAndTell(name)
	}
}
