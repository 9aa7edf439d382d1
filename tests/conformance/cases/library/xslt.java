import javax.xml.transform.*;
import javax.xml.transform.stream.*;
import java.io.*;
public class Main {
    public static void main(String[] args) throws Exception {
        String sheet = "<x:stylesheet version='1.0' xmlns:x='http://www.w3.org/1999/XSL/Transform'><x:output method='text'/>"
            + "<x:template match='/'><x:for-each select='zoo/animal'><x:value-of select='@name'/>;</x:for-each></x:template></x:stylesheet>";
        TransformerFactory.newInstance().newTransformer(new StreamSource(new StringReader(sheet)))
            .transform(new StreamSource(new StringReader("<zoo><animal name='cat'/><animal name='dog'/></zoo>")), new StreamResult(System.out));
    }
}
