package idoc

import (
	"slices"
	"strings"
)

// A Kind is what a field holds.
type Kind string

// The kinds of field.
const (
	Unknown   Kind = ""
	Label     Kind = "label"   // an identifier, a code or free text
	Amount    Kind = "amount"  // or a quantity, a weight, a rate
	Counter   Kind = "counter" // an item number or a count
	Date      Kind = "date"
	Time      Kind = "time"
	Timestamp Kind = "timestamp"
)

// Common fields of SAP's order, invoice, delivery, master data and production IDocs, and of BAPIs.
var (
	dates = strings.Fields(`
		AEDAT ANDAT ANGDT AUDAT AUFLD BDTER BEDAT BILLDATE BLDAT BNDDT BSTDK BUDAT CPUDT CREDAT DATAB DATBI DATLZ DATUB
		DATUM DATUV DBMON DHRDA DLAUS EDATU EDATUB EDATUV EDATU_OLD EINDT ERDAT EROED ERSDA EXDATBI FENDD FKDAT FSAVD FSEDD FSELD FSEVD
		FSSAD FSSBD FSSLD FSTAD FTRMI FTRMP FTRMS GBDAT GETRI GLTRI GLTRP GLTRS GMVDT GSTRI GSTRP GSTRS GUEBG GUEEN HSDAT
		IEAVD IEDD ISAVD ISDD KDATB KDATE KOBIS KODAT KOVON LAEDA LDDAT LFDAT LIQDT LWEDT MADAT MBDAT MMSTD MSTDE MSTDV
		NTANF NTEND PEDTR PERTR PLAUF PREND PRSDT PSTTR REDAT SBDAT SBTER SCHLD SDNDA SSAVD SSEDD SSELD SSEVD SSSAD SSSBD
		SSSLD TDDAT TDODA UPDAT USR08 USR09 VALDT VALUT VDATU VERDT VFDAT VMSTD WADAT WADAT_IST WDATU WT_AGTDF WT_AGTDT
		WT_EXDF WT_EXDT ZFBDT ZINDT ZKDAT BEGDA ENDDA VALID_FROM VALID_TO CREATED_ON CREAT_ON CHANGED_ON`)

	times = strings.Fields(`
		AEZEIT CPUTM CRETIM ERZET EZEIT EZEIT_OLD FENDU FSAVZ FSEDZ FSELZ FSEVZ FSSAZ FSSBZ FSSLZ FSTAU GEUZI GLUZP GLUZS
		GSUZI GSUZP GSUZS IEDZ ISDZ KOUHR LDUHR LFUHR MBUHR NTANZ NTENZ SSAVZ SSEDZ SSELZ SSEVZ SSSAZ SSSBZ SSSLZ TDUHR
		UPTIM UZEIT WAUHR ZEIT MOAB1 MOBI1 MOAB2 MOBI2 DIAB1 DIBI1 DIAB2 DIBI2 MIAB1 MIBI1 MIAB2 MIBI2 DOAB1 DOBI1 DOAB2
		DOBI2 FRAB1 FRBI1 FRAB2 FRBI2 SAAB1 SABI1 SAAB2 SABI2 SOAB1 SOBI1 SOAB2 SOBI2`)

	amounts = strings.Fields(`
		ABFTZ ABRUE AMENG ANETW ANZAR ANZMA APROZ ARBEI ASQTY AUFAK AUSCH AUSSS AVOAU BASMG BAUMNG BDMNG BEARZ BETRG BMENG
		BMENGE BMGEW BMNG2 BMSCH BPUMN BPUMZ BREIT BRGEW BRTWR BRULO BSTFE BSTMA BSTMI BSTRF BTGEW BTVOL DAUMI DAUNO DMBE2
		DMBTR EISBE ENMNG ERFMG ERGEW ERVOL FAKWR FKIMG FKLMG FWBAS FWSTE GAMNG GASMG GRWRT HOEHE HWBAS HWSTE IASMG IGMNG
		IMGEW KABRREST KABRSOLL KAWRT KBEAREST KBEASOLL KBETR KLIMK KOBAS KOBTR KPEIN KPERC KRATE KRUEREST KRUESOLL KSTBM
		KSTBW KURRF KURSF KURSK KURS_M KWERT KWMENG LABST LAENG LFIMG LGMNG LIEGZ LMNGA LODIV LOSFX LOSGR MABST MAGEW MAVOL
		MENGE MGVRG MINBE MINWE MSATZ MWSBT NETLO NETPR NETWR NOMNG NTGEW NTVOL ORMNG PEINH PLSVB PLSVN PREIS PRZNT PSAMG
		PSMNG RMNGA RUEST SALK3 SBMNG SKFBP SKFBT SLSBS SLSVN STPRS SUMME TARAG TAVOL TRANZ UEBTO UEETO UMREN UMREZ
		UMVKN UMVKZ UNTTO UPRBS USR06 USR07 VEMNG VERPR VGW01 VGW02 VGW03 VGW04 VGW05 VGW06 VLIBB VMENG VOLUM
		VPREI WARTZ WEMNG WKURS WKURS_M WMENG WMWST WRBTR WSKTO WT_EXRT XMNGA ZBD1P ZBD2P ZLPRO ZMENG ZMINB ZMINU ZTMIN
		ZWERT ZWMIN ZWNOR AMT_DOCCUR AMT_BASE COND_VALUE COND_P_UNT NET_VALUE PRICE_UNIT TARGET_VAL`)

	// itemNumbers are padded with zeros to the width of their field.
	itemNumbers = strings.Fields(`
		AFPOS BUZEI EBELP ETENR EXPOS HIPOS KDEIN KDPOS MRPOS POSEX POSNR POSNV POSNN RSPOS UEPOS VGPOS ZEILE
		DELIV_ITEM HG_LV_ITEM ITEMNO_ACC ITM_NUMBER PO_ITEM PREQ_ITEM SCHED_LINE`)

	counts = strings.Fields(`ANZPK ANZSN ANZZL DZEIT MHDHB MHDRZ PLIFZ TAGE WEBAZ ZBD1T ZBD2T ZBD3T ZTAG1 ZTAG2 ZTAG3`)

	// labels may look like decimals or dates in a few samples.
	labels = strings.Fields(`
		ARCKEY ARKTX ATWRT ATWRT_LONG ATWTB ATWTB_LONG BISMT BSTKD CHARG DOCNUM DOCREL GROES IHREZ INCO2 KDMAT LTXA1 MAKTX
		MANDT MATKL MATNR_LONG IDTNR_LONG MATERIAL NORMT PARTN PSTLZ REFGRP REFINT REFMES RCVPRN SERIAL SNDPRN SORTL
		STDVRS TDLINE TELF1 TELF2 TELFX VBELN WRKST`)

	// SAP runs words together, so only the end of an unknown name says what it holds.
	labelEndings  = strings.Fields(`NR NUM NUMBER ID CODE VERSION VERS TEXT TXT NAME FIELDVALUE`)
	dateEndings   = strings.Fields(`DAT DATE DATUM`)
	timeEndings   = strings.Fields(`TIME UZEIT UHR`)
	amountEndings = strings.Fields(`AMOUNT AMT QUANTITY QTY QNT PRICE WEIGHT MENGE MENG MNG PREIS BETRAG GEWICHT`)
)

// KindOf looks a field up in the dictionary. If it is not there, the end of its name decides.
func KindOf(field string) Kind {
	endsIn := func(endings ...string) bool {
		return slices.ContainsFunc(endings, func(ending string) bool { return strings.HasSuffix(field, ending) })
	}
	switch {
	case slices.Contains(dates, field):
		return Date
	case slices.Contains(times, field):
		return Time
	case slices.Contains(amounts, field):
		return Amount
	case IsItemNumber(field), slices.Contains(counts, field):
		return Counter
	case slices.Contains(labels, field), endsIn(labelEndings...):
		return Label
	case endsIn("TIMESTAMP", "TSTMP"):
		return Timestamp
	case endsIn(dateEndings...) && !endsIn("UPDATE"):
		return Date
	case endsIn(timeEndings...):
		return Time
	case endsIn(amountEndings...):
		return Amount
	}
	return Unknown
}

// IsItemNumber reports whether SAP pads a field's number with zeros to the field's width.
func IsItemNumber(field string) bool { return slices.Contains(itemNumbers, field) }

// QualifierValues returns the common values of one of SAP's qualifiers, and nil for any other field.
func QualifierValues(field string) []string {
	switch field {
	case "PARVW", "PARTNER_Q":
		return []string{"AG", "WE", "RE", "RG", "LF"}
	case "QUALF", "QUALP", "QUALZ", "QUAL", "QUALIFIER":
		return []string{"001", "002", "003", "004", "005", "006", "007", "008", "009", "010", "011", "012"}
	case "IDDAT":
		return []string{"001", "002", "011", "012", "022", "026"}
	case "SUMID":
		return []string{"001", "002", "005", "010", "011"}
	case "TDID":
		return []string{"0001", "0002", "F01", "F02"}
	case "KSCHL":
		return []string{"PR00", "PB00", "MWST"}
	}
	return nil
}

// IsQualifier reports whether a field says what the rest of its segment is about, such as the role of a partner.
func IsQualifier(field string) bool { return QualifierValues(field) != nil }

// PrecedesQualifier reports whether a field is one of the flags that some segments have before their qualifier.
func PrecedesQualifier(field string) bool { return field == FunctionField || field == "ALCKZ" }

// quoted has the numbers of orders, deliveries, invoices and the like. Custom types have these segments too.
var quoted = strings.Fields(`
	E1EDK01/BELNR E1EDK02/BELNR E1EDP02/BELNR E1EDK07/VBELN E1EDK08/VBELN E1EDK09/VTRNR E1EDP07/BSTNK E1EDP09/VBELN
	E1EDL20/VBELN E1EDL20/LIFEX E1EDL24/VGBEL E1EDL41/BSTNR E1EDL43/BELNR E1EDT20/TKNUM
	E1AFKOL/AUFNR E1FIKPF/BELNR E1FIKPF/XBLNR E1IDKU1/BGMREF E1BPMEPOHEADER/PO_NUMBER E1BPSDHD1/PURCH_NO_C E1BP2017_GM_ITEM_CREATE/PO_NUMBER`)

// IsQuoted reports whether a field of a segment has a number that people quote when they ask for a document.
func IsQuoted(segment, field string) bool { return slices.Contains(quoted, segment+"/"+field) }
