<?xml version="1.0" encoding="UTF-8"?>
<notes>
  <!-- between -->
  <note version="1" lang="de">
    <id>2</id>
    <day>20260302</day>
    <clock>240000</clock>
    <at>2026-03-02T08:15:00+01:00</at>
    <urgent>X</urgent>
    <code>000042</code>
    <head>
      <name>Ada &amp; Co</name>
      <city/>
      <zip>01234</zip>
    </head>
    <item>
      <role>A</role>
      <no>000010</no>
      <price unit="EUR">12.50-</price>
      <tag>red</tag>
      <tag>blue</tag>
    </item>
  </note>
</notes>
