<notes>
  <note xmlns:x="urn:example:extra" version="1">
    <id>4</id>
    <day>20260302</day>
    <x:ref>r</x:ref>
  </note>
  <note  lang = 'en' xmlns:y="urn:example:other" odd="1" version="2">
    <!-- a comment --><?keep this?>
    <day></day>
    <id >005</id >
    <due>soon</due>
    <code>7</code>
    <y:urgent>X</y:urgent>
    <head/>
    <item><no>10</no><price>-1.5</price></item>
    <unknown a="b">text</unknown>
    stray text
    <item>
      <tag><![CDATA[<b>]]></tag>
      <tag/>
      <tag/>
      <role>&#66;</role>
    </item>
    <at>2026-03-02T07:15:00Z</at>
 </note>
  <note><id>6</id></note>
</notes>
