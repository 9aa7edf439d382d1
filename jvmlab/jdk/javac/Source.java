import java.net.URI;
import javax.tools.SimpleJavaFileObject;

/** A compilation unit held in memory. */
final class Source extends SimpleJavaFileObject {
    final int number;
    final CellModule module; // null on the class path
    private final String fileName;
    private final String text;

    Source(int number, String fileName, String text, CellModule module) {
        super(uri(number, fileName), Kind.SOURCE);
        this.number = number;
        this.fileName = fileName;
        this.text = text;
        this.module = module;
    }

    /** javac takes the last part of the path for the class's SourceFile attribute. */
    private static URI uri(int number, String fileName) {
        try {
            return new URI("cell", null, "/" + number + "/" + fileName, null);
        } catch (java.net.URISyntaxException impossible) {
            throw new IllegalArgumentException(impossible);
        }
    }

    /** The name in javac's messages, which tells units of one name apart. */
    @Override
    public String getName() {
        return "cell:" + number + "/" + fileName;
    }

    @Override
    public CharSequence getCharContent(boolean ignoreEncodingErrors) {
        return text;
    }

    boolean isDeclaration() {
        return fileName.equals("module-info.java");
    }

    /** Saying yes lets one cell hold several public classes. */
    @Override
    public boolean isNameCompatible(String simpleName, Kind kind) {
        return kind == Kind.SOURCE
                && (simpleName.equals("module-info") ? isDeclaration() : !simpleName.endsWith("-info"));
    }
}
