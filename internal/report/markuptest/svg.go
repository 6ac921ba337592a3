package markuptest

import (
	"encoding/xml"
	"errors"
	"fmt"
	"io"
	"strings"
)

// SVG returns the first fault in a drawing. It must be one svg element in well-formed
// XML, with a size and a viewBox, numbers that parse, and no slip of formatting.
func SVG(text string) error {
	decoder := xml.NewDecoder(strings.NewReader(text))
	for roots, depth := 0, 0; ; {
		token, err := decoder.Token()
		switch t := token.(type) {
		case xml.StartElement:
			if depth++; depth == 1 {
				roots++
			}
			err = checkSVGElement(t, depth == 1)
		case xml.EndElement:
			depth--
		case xml.CharData:
			if err = checkText(string(t)); depth == 0 && strings.TrimSpace(string(t)) != "" {
				err = fmt.Errorf("%.40q is outside the svg element", t)
			}
		}
		switch {
		case errors.Is(err, io.EOF) && roots == 1:
			return nil
		case errors.Is(err, io.EOF):
			return fmt.Errorf("it has %d svg elements, not one", roots)
		case err != nil:
			return err
		}
	}
}

func checkSVGElement(e xml.StartElement, isRoot bool) error {
	seen := map[string]bool{}
	for _, a := range e.Attr {
		if err := checkAttribute(e.Name.Local, a.Name.Local, a.Value, seen); err != nil {
			return err
		}
	}
	isSized := seen["width"] && seen["height"] && seen["viewBox"]
	suitsRoot := isSized && e.Name == xml.Name{Space: "http://www.w3.org/2000/svg", Local: "svg"}
	if isRoot && !suitsRoot {
		return fmt.Errorf("the root <%s> must be svg, with its xmlns, width, height and viewBox", e.Name.Local)
	}
	return nil
}
