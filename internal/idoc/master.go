package idoc

import (
	"slices"
	"strings"
)

// identities has the keys of the segments of materials, customers and vendors, below the key of their parent.
// An empty one occurs once in its parent. Bank details, EANs and lines of text have none: they are replaced together.
//
//nolint:misspell // these are the names of fields
var identities = map[string]string{
	"E1MARAM": "MATNR or MATNR_LONG", "E1MARA1": "", "E1MAKTM": "SPRAS or SPRAS_ISO", "E1MARMM": "MEINH", "E1MLANM": "ALAND",
	"E1MARCM": "WERKS", "E1MARC1": "", "E1MARDM": "LGORT", "E1MKALM": "VERID", "E1MFHMM": "", "E1MPGDM": "", "E1MPOPM": "",
	"E1MBEWM": "BWKEY, BWTAR", "E1MVKEM": "VKORG, VTWEG", "E1MLGNM": "LGNUM", "E1MLGTM": "LGTYP",

	"E1KNA1M": "KUNNR", "E1KNA11": "", "E1KNVVM": "VKORG, VTWEG, SPART", "E1KNVPM": "PARVW, PARZA", "E1KNVIM": "ALAND, TATYP",
	"E1KNB1M": "BUKRS", "E1KNB5M": "MABER", "E1KNVKM": "PARNR", "E1KNKKM": "KKBER", "E1KNKAM": "", "E1KNASM": "LAND1",

	"E1LFA1M": "LIFNR", "E1LFA1A": "", "E1LFB1M": "BUKRS", "E1LFB5M": "MABER", "E1LFBWM": "WITHT", "E1LFASM": "LAND1",
	"E1LFM1M": "EKORG", "E1LFM2M": "LTSNR, WERKS", "E1WYT3M": "LTSNR, WERKS, PARVW, PARZA",
}

// textHeaders are the segments that start a long text. They all have the same key.
var textHeaders = strings.Fields(`E1MTXHM E1KNA1H E1KNVVH E1KNB1H E1KNKKH E1KNVKH E1LFA1H E1LFB1H E1LFM1H`)

const textIdentity = "TDOBJECT, TDNAME, TDID, TDSPRAS"

// IsMasterData reports whether a segment is the outermost one of a material, a customer or a vendor.
func IsMasterData(segment string) bool {
	return segment == "E1MARAM" || segment == "E1KNA1M" || segment == "E1LFA1M"
}

// Identity returns the fields that tell the occurrences of a segment of master data apart, as a mapping writes them.
// It is nil if they are not known, and empty if the segment occurs once.
func Identity(segment string) []string {
	identity, isKnown := identities[segment]
	switch {
	case slices.Contains(textHeaders, segment):
		identity = textIdentity
	case !isKnown:
		return nil
	case identity == "":
		return []string{}
	}
	return strings.Split(identity, ", ")
}
