<collection xmlns="http://www.loc.gov/MARC21/slim">
  <record>
    <leader>00000nam a2200000 i 4500</leader>
    <controlfield tag="001">marc-1</controlfield>
    <controlfield tag="008">200101s2020    xx            000 0 eng d</controlfield>
    <datafield tag="082" ind1="0" ind2="4"><subfield code="a">027.4</subfield><subfield code="2">23</subfield></datafield>
    <datafield tag="100" ind1="1" ind2=" "><subfield code="a">Example, Author,</subfield><subfield code="e">author.</subfield></datafield>
    <datafield tag="245" ind1="1" ind2="0"><subfield code="a">Public libraries of Québec :</subfield><subfield code="b">a history /</subfield><subfield code="c">Author Example.</subfield></datafield>
    <datafield tag="264" ind1=" " ind2="1"><subfield code="a">Exampleton :</subfield><subfield code="b">Example Press,</subfield><subfield code="c">2020.</subfield></datafield>
    <datafield tag="520" ind1=" " ind2=" "><subfield code="a">How parish collections became public libraries.</subfield></datafield>
    <datafield tag="600" ind1="1" ind2="0"><subfield code="a">Example, Founder,</subfield><subfield code="d">1850-1920.</subfield><subfield code="0">(EX)p1</subfield></datafield>
    <datafield tag="650" ind1=" " ind2="0"><subfield code="a">Public libraries</subfield><subfield code="z">Québec (Province)</subfield><subfield code="x">History</subfield><subfield code="y">20th century.</subfield><subfield code="0">(EX)s1</subfield></datafield>
    <datafield tag="651" ind1=" " ind2="0"><subfield code="a">Montréal (Québec)</subfield><subfield code="v">Maps.</subfield></datafield>
    <datafield tag="650" ind1=" " ind2="7"><subfield code="a">Bibliothèques publiques</subfield><subfield code="2">ram</subfield></datafield>
    <datafield tag="700" ind1="1" ind2=" "><subfield code="a">Example, Editor,</subfield><subfield code="e">editor.</subfield></datafield>
  </record>
  <record>
    <leader>00000nam a2200000 i 4500</leader>
    <controlfield tag="001">marc-2</controlfield>
    <controlfield tag="008">200101s2020    xx            000 0 eng d</controlfield>
    <datafield tag="110" ind1="2" ind2=" "><subfield code="a">Example Library Association.</subfield></datafield>
    <datafield tag="245" ind1="1" ind2="0"><subfield code="a">Planning reading rooms.</subfield></datafield>
    <datafield tag="260" ind1=" " ind2=" "><subfield code="a">Exampleton :</subfield><subfield code="b">Example Press,</subfield><subfield code="c">2020.</subfield></datafield>
    <datafield tag="520" ind1=" " ind2=" "><subfield code="a">Advice on the acoustics of reading rooms.</subfield></datafield>
    <datafield tag="650" ind1=" " ind2="0"><subfield code="a">Reading rooms.</subfield><subfield code="0">https://example.org/buildings/reading-rooms</subfield></datafield>
    <datafield tag="650" ind1=" " ind2="0"><subfield code="a">Library architecture</subfield><subfield code="v">Handbooks, manuals, etc.</subfield></datafield>
  </record>
  <record>
    <leader>00000nam a2200000 i 4500</leader>
    <controlfield tag="001">marc-3</controlfield>
    <controlfield tag="008">200101s2020    xx            000 0 eng d</controlfield>
    <datafield tag="100" ind1="1" ind2=" "><subfield code="a">Example, Author.</subfield></datafield>
    <datafield tag="245" ind1="1" ind2="0"><subfield code="a">Digital preservation for small archives.</subfield></datafield>
    <datafield tag="520" ind1=" " ind2=" "><subfield code="a">Small archives plan the digitisation and digital preservation of their holdings.</subfield></datafield>
  </record>
</collection>
