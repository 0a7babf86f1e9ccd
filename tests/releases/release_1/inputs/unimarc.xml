<collection xmlns="http://www.loc.gov/MARC21/slim">
  <record>
    <leader>00000nam0 2200000   450 </leader>
    <controlfield tag="001">unimarc-1</controlfield>
    <datafield tag="100" ind1=" " ind2=" "><subfield code="a">20200101d2020    k  y0frey50      ba</subfield></datafield>
    <datafield tag="101" ind1="0" ind2=" "><subfield code="a">fre</subfield></datafield>
    <datafield tag="200" ind1="1" ind2=" "><subfield code="a">Les amphores de Narbonne</subfield><subfield code="f">Auteur Exemple</subfield></datafield>
    <datafield tag="210" ind1=" " ind2=" "><subfield code="a">Exempleville</subfield><subfield code="c">Éditions Exemple</subfield><subfield code="d">2020</subfield></datafield>
    <datafield tag="330" ind1=" " ind2=" "><subfield code="a">Le commerce du vin se lit dans les amphores du port.</subfield></datafield>
    <datafield tag="606" ind1=" " ind2=" "><subfield code="3">000000001</subfield><subfield code="a">Amphores</subfield><subfield code="y">Gaule</subfield><subfield code="z">Antiquité</subfield><subfield code="2">rameau</subfield></datafield>
    <datafield tag="607" ind1=" " ind2=" "><subfield code="3">000000002</subfield><subfield code="a">Narbonne (Aude)</subfield><subfield code="2">rameau</subfield></datafield>
    <datafield tag="700" ind1=" " ind2="1"><subfield code="a">Exemple</subfield><subfield code="b">Auteur</subfield><subfield code="4">070</subfield></datafield>
  </record>
  <record>
    <leader>00000nam0 2200000   450 </leader>
    <controlfield tag="001">unimarc-2</controlfield>
    <datafield tag="100" ind1=" " ind2=" "><subfield code="a">20200101d2020    k  y0frey50      ba</subfield></datafield>
    <datafield tag="101" ind1="0" ind2=" "><subfield code="a">fre</subfield></datafield>
    <datafield tag="200" ind1="1" ind2=" "><subfield code="a">Un four de potier</subfield></datafield>
    <datafield tag="330" ind1=" " ind2=" "><subfield code="a">Le four a cuit de la céramique et des amphores.</subfield></datafield>
  </record>
</collection>
