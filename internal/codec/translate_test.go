package codec_test

import (
	"fmt"
	"strings"
	"testing"

	"example.com/idocdb/internal/codec"
)

func parcelXML(inControl, segments string) string {
	return `<PARCEL01><IDOC BEGIN="1"><EDI_DC40 SEGMENT="1"><MANDT>100</MANDT><DOCNUM>0000000000000001</DOCNUM>` +
		inControl + `</EDI_DC40>` + segments + `</IDOC></PARCEL01>`
}

func TestXMLToFlat(t *testing.T) {
	t.Parallel()
	l := load(t, newSet(t, flatMapping), parcelXML("", `<E1HEAD><NAME>A &amp; B</NAME><DAY/></E1HEAD><!-- items -->
		<E1ITEM><POSEX>10</POSEX><E1TEXT><TDLINE><![CDATA[<x>]]></TDLINE></E1TEXT></E1ITEM><_-NS_-E1SUM><DUE>soon</DUE></_-NS_-E1SUM>`))
	want := fmt.Sprintf("%-524s\n%-81s\n%-77s\n%-75s\n%-71s\n", control(1),
		data("E1HEAD", numbers(1, 0, 2), "A & B"), data("E2POS002", numbers(2, 0, 2), "10"),
		data("E1TEXT", numbers(3, 2, 3), "<x>"), data("/NS/E1SUM", numbers(4, 0, 2), "soon"))
	if got, err := l.as(codec.Flat); got != want {
		t.Errorf("%v\n%q, want\n%q", err, got, want)
	}
}

func TestConversionRefusesWhatItWouldLose(t *testing.T) {
	t.Parallel()
	for _, c := range []struct {
		text string
		to   codec.Form
		want string
	}{
		{parcelXML("", `<E1HEAD><NEW>x</NEW></E1HEAD>`), codec.Flat, "E1HEAD/NEW"},
		{parcelXML("", `<E1HEAD><MEMO>x</MEMO></E1HEAD>`), codec.Flat, "E1HEAD/MEMO"},
		{parcelXML("", `<E1HEAD><NAME>far too long</NAME></E1HEAD>`), codec.Flat, "document.name"},
		{parcelXML("", `<E1ITEM><PRICE unit="EUR">1.00</PRICE></E1ITEM>`), codec.Flat, "E1ITEM/PRICE/@unit"},
		{parcelXML(`<Z1ROUTE><HOP>x</HOP></Z1ROUTE>`, ""), codec.Flat, "Z1ROUTE/HOP"},
		{parcelXML(`<Z1ROUTE><Z1STOP><TOWN>x</TOWN></Z1STOP></Z1ROUTE>`, ""), codec.Flat, "Z1ROUTE/Z1STOP"},
		{with(3, 3, data("Z1NEW", numbers(9, 2, 3), "x")), codec.XML, "E1ITEM/Z1NEW"},
		{with(3, 4, data("E1TEXT", "", "longer than twelve")), codec.XML, "E1ITEM/E1TEXT"},
		{with(3, 4, data("E1TEXT", "", "bell\a")), codec.XML, "line.tdline"},
	} {
		if _, err := load(t, newSet(t, flatMapping), c.text).as(c.to); !strings.Contains(fmt.Sprint(err), c.want) {
			t.Errorf("%s: %v", c.want, err)
		}
	}
}

func TestOrphansDoNotBlockConversion(t *testing.T) {
	t.Parallel()
	l := load(t, newSet(t, flatMapping), with(3, 4, data("E1TEXT", "", "longer than twelve")))
	l.deleteRow("item", 1)
	if got, err := l.as(codec.XML); err != nil || strings.Contains(got, "E1TEXT") || !strings.Contains(got, "<POSEX>000020</POSEX>") {
		t.Errorf("%v: %s", err, got)
	}
}
